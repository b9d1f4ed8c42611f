//! Valid declarations with tokens dropped, swapped, repeated, replaced and cut off.
//!
//! The tests of `fsm-macros` have this file too, through a link.

use fastrand::Rng;
use proc_macro2::{Group, TokenStream, TokenTree};

pub const SAMPLES: [&str; 5] = [
    "#[derive(Debug)] pub machine Door {
        events { Open, Close, Lock(code: u32), Unlock(attempt: u32) }
        require Locked only after Closed,
        require Closed always reachable,
        state Closed { on Open => Opened, on Lock(code) => Locked { code } }
        #[fsm(name = Ajar)] state Opened { on Close => Closed }
        state Locked { pub code: u32, on Unlock(attempt) if attempt == *code => Closed }
    }
    machine Fuse { state Lit { after 1.5s => Burnt } final state Burnt }",
    "#[fsm(crowd, diagram)] machine Guard(me: &mut Body, world: &impl World) {
        events { Hit(damage: u32), Stun(time: Duration) }
        changed(change) { log(change) }
        state Alive {
            on Hit(damage) do { me.hp -= damage }
            when me.hp == 0 => Dead,
            state Active {
                initial Walk { goal: 3 },
                on Stun(time) => push Stunned { left: time },
                pause { me.stop() } resume { me.go() }
                state Rest { every 500ms => match world.seen() { Some(goal) => Walk { goal }, None => { stay } } }
                state Walk { goal: u8, when let Some(x) = me.near(*goal) => Rest, update(dt) { me.step(dt) } }
            }
            state Stunned { left: Duration, after left => pop }
        }
        final state Dead { enter { me.fall() } }
    }",
    "#[fsm(defer = 4)] machine Player {
        events { Jump, Fire(power: u8), Land, Pause, Quit }
        score: u32 = 0,
        parallel state Playing {
            on Pause => Menu,
            done => Over,
            state Legs {
                initial history Legs else Ground,
                state Air { height: u8 = 1, defer Jump, on Land => Ground }
                state Ground { on Jump => Air { height: 2 }, on Quit => Still }
                final state Still
            }
            state Arms {
                state Ready { on Fire(1..=9) in Ground raise Jump => Busy, on Quit => Idle }
                state Busy { exit raise Land, after 2s => Ready, on Fire | Jump => reenter Arms }
                final state Idle
            }
        }
        state Menu { on Pause => deep history Playing, on Jump => Air & Busy, on _ => stay }
        final state Over
    }",
    "pub(crate) async machine Link<'a, T: Read + 'a, const N: usize = 4>(log: &mut Vec<u8>) where T: Send {
        type Error = Box<dyn Error + Send>;
        events { Dial(to: &str), Data(bytes: &[u8], _: u8), Upgrade }
        name: &'a str,
        state Closed { on Dial(to) => Dialling { to: to.parse::<Pair<u8, u8>>()? } }
        state Dialling {
            to: Pair<u8, u8>,
            task { connect(*to) }
            done Ok(socket) => Plain { socket },
            done Err(_) => Closed,
            after Duration::from_secs(N as u64) => Closed,
        }
        state Plain {
            socket: T,
            on Data(bytes, ..) do { socket.write(bytes).await? }
            on Upgrade => move Secure { tls: handshake(socket).await? } else Closed,
        }
        state Secure { tls: [T; N], on Upgrade => Secure { tls } }
    }",
    "machine Screens {
        events { Open, Back, Next, Home }
        state Title { on Next => history Game else Boss }
        state Game {
            level: u8 = 1,
            on Home => Title,
            state Field { on Next => Boss, on Open => push Map }
            state Boss { on Next => Field }
            state Map {
                on Back => pop,
                done => Field,
                state Wide { on Open => push Legend, on Next => Shut }
                state Legend { on Back => pop, on Next => Legend }
                final state Shut
            }
        }
    }",
];

/// Runs `check` on `count` mutants of each sample, and names the one on which it panics.
pub fn check_mutants(
    count: u64,
    damage: impl Fn(&TokenStream, &mut Rng) -> TokenStream,
    check: fn(&TokenStream),
) {
    for sample in SAMPLES.map(|sample| sample.parse().unwrap()) {
        for seed in 0..count {
            let mutant = damage(&sample, &mut Rng::with_seed(seed));
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&mutant)));
            assert!(outcome.is_ok(), "seed {seed}: {mutant}");
        }
    }
}

pub fn mutant(sample: &TokenStream, rng: &mut Rng) -> TokenStream {
    let mut pool = Vec::new();
    flatten(sample.clone(), &mut pool);
    (0..rng.usize(1..=3)).fold(sample.clone(), |mutant, _| {
        mutate(mutant, &mut Some(rng.usize(..pool.len())), &pool, rng)
    })
}

fn flatten(stream: TokenStream, pool: &mut Vec<TokenTree>) {
    for tree in stream {
        pool.push(tree.clone());
        if let TokenTree::Group(group) = tree {
            flatten(group.stream(), pool);
        }
    }
}

/// Makes one change at the token that `countdown` reaches, at whatever depth.
fn mutate(
    stream: TokenStream,
    countdown: &mut Option<usize>,
    pool: &[TokenTree],
    rng: &mut Rng,
) -> TokenStream {
    let mut trees: Vec<_> = stream.into_iter().collect();
    for position in 0..trees.len() {
        let Some(left) = *countdown else { break };
        *countdown = left.checked_sub(1);
        if left == 0 {
            change(&mut trees, position, pool, rng);
        } else if let TokenTree::Group(group) = &trees[position] {
            let inside = mutate(group.stream(), countdown, pool, rng);
            trees[position] = Group::new(group.delimiter(), inside).into();
        }
    }
    trees.into_iter().collect()
}

fn change(trees: &mut Vec<TokenTree>, position: usize, pool: &[TokenTree], rng: &mut Rng) {
    let run = position..trees.len().min(position + rng.usize(1..=6));
    let kind = std::mem::discriminant(&trees[position]);
    match rng.u8(..8) {
        0 => drop(trees.remove(position)),
        1 => drop(trees.drain(run)),
        2 => trees.swap(position, run.end - 1),
        3 => drop(trees.splice(position..position, trees[run].to_vec())),
        4 => trees.truncate(position),
        5 => trees.insert(position, rng.choice(pool).unwrap().clone()),
        // A name for a name keeps the syntax whole, and so reaches the later stages.
        _ => {
            let alike: Vec<_> =
                pool.iter().filter(|tree| std::mem::discriminant(*tree) == kind).collect();
            trees[position] = rng.choice(alike).unwrap().clone();
        }
    }
}
