//! The program itself, one process for each command.

use std::process::Command;

use rusqlite::Connection;

use crate::support::{DAY, Shop};

/// Whether the command succeeded, its output, and its log.
fn run(shop: &Shop, command: &str) -> (bool, String, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_orders"));
    let output = program.arg(shop.path()).args(command.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

#[test]
fn each_command_prints_the_state_and_logs_its_steps() {
    let shop = Shop::empty();
    for (command, printed, logged) in [
        ("place ada", "Order 1: Unpaid\n", "Entered Unpaid (start) order=1"),
        ("charge 1", "Order 1: Authorizing\n", "`on Charge => Authorizing`"),
        ("approve 1 R-17", "Order 1: Paid\n", "Entered Paid (done) order=1"),
        ("ship 1 P-4", "To ada: Order 1 is on its way, as P-4.\nOrder 1: Shipped\n", "Left Paid"),
        ("place bob", "Order 2: Unpaid\n", "order=2"),
        ("cancel 2", "Order 2: Cancelled\n", "Entered Cancelled (Cancel) order=2"),
    ] {
        let (succeeded, output, log) = run(&shop, command);
        assert_eq!((succeeded, &*output), (true, printed), "{command}: {log}");
        assert!(log.contains(logged), "{command}: {log}");
    }
}

#[test]
fn a_command_that_cannot_be_done_fails_and_says_why() {
    let shop = Shop::empty();
    run(&shop, "place ada");
    for (command, why) in [("ship 1 P-4", "Refused Ship in Unpaid"), ("show 9", "no such order")] {
        let (succeeded, _, log) = run(&shop, command);
        assert!(!succeeded && log.contains(why), "{command}: {log}");
    }
}

#[test]
fn a_sweep_expires_old_orders_and_goes_on_past_a_damaged_row() {
    let shop = Shop::empty();
    for _ in 0..3 {
        run(&shop, "place ada");
    }
    let db = Connection::open(shop.path()).unwrap();
    let backdate = "UPDATE orders SET saved_at = saved_at - ?1, due_at = due_at - ?1 WHERE id < 3";
    db.execute(backdate, [4 * DAY]).unwrap();
    db.execute("UPDATE orders SET machine = '{' WHERE id = 1", ()).unwrap();

    let (succeeded, output, log) = run(&shop, "sweep");
    assert!(!succeeded && log.contains("order 1: its row cannot be read"), "{log}");
    assert!(output.ends_with("To ada: Order 2 has expired.\nOrder 2: Expired\n"), "{output}");
}
