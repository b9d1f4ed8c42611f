//! Runs a procedure once for each combination of the choices that it makes.

#[derive(Default)]
pub struct Choices {
    /// Each choice of the current run, and how many options it had.
    made: Vec<(usize, usize)>,
    position: usize,
}

impl Choices {
    /// A number below `options`, or zero.
    pub fn pick(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        if self.position == self.made.len() {
            self.made.push((0, options));
        }
        self.position += 1;
        self.made[self.position - 1].0
    }

    /// `true` first.
    pub fn flip(&mut self) -> bool {
        self.pick(2) == 0
    }

    /// Prepares the next run, if there is one.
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
}
