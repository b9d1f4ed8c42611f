//! Runs a procedure once for each combination of the choices that it makes.

pub struct Choices {
    /// Each choice of the current run, and how many options it had.
    made: Vec<(usize, usize)>,
    position: usize,
    fuel: usize,
}

impl Choices {
    pub fn new(fuel: usize) -> Self {
        Self { made: Vec::new(), position: 0, fuel }
    }

    /// A number below `options`, or zero.
    pub fn pick(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        self.spend(1);
        if self.position == self.made.len() {
            self.made.push((0, options));
        }
        self.position += 1;
        self.made[self.position - 1].0
    }

    pub fn among<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.pick(options.len())).copied()
    }

    /// Prepares the next run. After the last, returns `false` and is ready for another procedure.
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((choice, options)) = self.made.pop() {
            if choice + 1 < options {
                self.made.push((choice + 1, options));
                return true;
            }
        }
        false
    }

    pub fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }
}
