//! Numbers from zero up, in classes that can be joined: union-find with path halving.

#[derive(Clone, Debug)]
pub struct Partition {
    parents: Vec<u32>,
}

impl Partition {
    /// Each number starts in a class of its own.
    pub fn new(count: usize) -> Partition {
        Partition { parents: (0..count as u32).collect() }
    }

    /// The lowest member of a number's class.
    pub fn class_of(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            self.parents[member as usize] = self.parents[self.parents[member as usize] as usize];
            member = self.parents[member as usize];
        }
        member
    }

    /// Returns the joined class.
    pub fn join(&mut self, first: u32, second: u32) -> u32 {
        let (first, second) = (self.class_of(first), self.class_of(second));
        self.parents[first.max(second) as usize] = first.min(second);
        first.min(second)
    }

    /// The class of each number.
    pub fn into_classes(self) -> Vec<u32> {
        let mut classes = self.parents;
        for member in 0..classes.len() {
            classes[member] = classes[classes[member] as usize];
        }
        classes
    }
}
