//! Which features a chart uses, and how much.

use fastrand::Rng;

/// How often each feature is used, in percent. Every chart goes without some, since the macro
/// writes different code when a feature is absent.
#[derive(Default)]
pub struct Odds {
    pub nesting: u8,
    pub parallel: u8,
    pub finals: u8,
    pub interrupt: u8,
    pub history: u8,
    pub token: u8,
    pub payload: u8,
    pub hook: u8,
    pub update: u8,
    pub block: u8,
    pub guard: u8,
    pub branch: u8,
    pub consume: u8,
    /// Of a `move` having no fallback. Nothing panics in a chart with one of those.
    pub abort: u8,
    pub when: u8,
    pub choice: u8,
    pub timer: u8,
    pub zero_length: u8,
    /// Of a timer field being used by a state inside its own.
    pub inner_user: u8,
    pub raise: u8,
    pub defer: u8,
    pub fallible: u8,
    /// Whether any arm or hook may raise any event.
    pub may_cycle: bool,
    pub max_size: usize,
}

impl Odds {
    pub fn of(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mixed = Self::mixed(seed, &mut rng);
        match seed % 8 {
            0 => Self::table(&mut rng),
            // Cycles.
            1 => Self { may_cycle: true, raise: 25, max_size: 8, ..mixed },
            // Errors among timers.
            2 => Self {
                when: 0,
                choice: 0,
                finals: 0,
                defer: 0,
                zero_length: 0,
                inner_user: 0,
                ..Self::failing(mixed)
            },
            // The same, with all that can come between an error and its retry.
            5 => Self { interrupt: 40, update: 50, ..Self::failing(mixed) },
            // Choices.
            6 => Self { choice: 35, when: 50, max_size: 10, ..mixed },
            // Interrupts that pause each other.
            3 => Self { interrupt: 70, max_size: 10, ..mixed },
            // Waiting events.
            4 => Self { defer: 50, guard: 45, max_size: 8, ..mixed },
            _ => mixed,
        }
    }

    fn failing(self) -> Self {
        Self { timer: 80, block: 70, fallible: 100, max_size: 10, ..self }
    }

    fn mixed(seed: u64, rng: &mut Rng) -> Self {
        let richness = rng.choice([25, 50, 70, 70, 90, 100]).unwrap();
        let mut maybe = |percent| if rng.u8(..100) < richness { percent } else { 0 };
        Self {
            nesting: 30 + maybe(20),
            parallel: maybe(40),
            finals: maybe(35),
            interrupt: maybe(30),
            history: maybe(45),
            token: maybe(45),
            payload: maybe(50),
            hook: maybe(65),
            update: maybe(50),
            block: maybe(55),
            guard: maybe(45),
            branch: maybe(15),
            consume: maybe(12),
            abort: if seed.is_multiple_of(3) { 60 } else { 0 },
            when: maybe(25),
            choice: maybe(12),
            timer: maybe(40),
            zero_length: 12,
            inner_user: 50,
            raise: maybe(18),
            defer: maybe(20),
            fallible: 40,
            may_cycle: false,
            max_size: 16,
        }
    }

    /// So few transitions run code that `handle` looks the others up in a table.
    fn table(rng: &mut Rng) -> Self {
        let mut seldom = || rng.choice([0, 0, 5]).unwrap();
        Self {
            nesting: 20,
            finals: 10,
            token: seldom(),
            payload: 6 * seldom(),
            hook: seldom(),
            block: seldom(),
            guard: seldom(),
            timer: seldom(),
            when: seldom(),
            raise: seldom(),
            fallible: 25,
            max_size: 28,
            ..Self::default()
        }
    }
}
