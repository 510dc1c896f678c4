//! Notices when switches come ever faster, as they do on a spiral into an equilibrium.

/// The switches are timed in batches of this many.
const BATCH: u32 = 500;

pub struct Crowding {
    /// The mean time between switches below which they count as crowded.
    shortest: f64,
    switches: u32,
    duration: f64,
    last_duration: f64,
}

impl Crowding {
    pub fn new(shortest: f64) -> Self {
        Self { shortest, switches: 0, duration: 0.0, last_duration: -1.0 }
    }

    pub fn wait(&mut self, time: f64) {
        self.duration += time;
    }

    /// Counts a switch. At the end of a batch, it tells whether that was crowded, and no slower than the one
    /// before. A spiral that leads outward is therefore followed, however close it starts.
    pub fn switch(&mut self) -> Option<bool> {
        self.switches += 1;
        if self.switches < BATCH {
            return None;
        }
        let is_crowded = self.duration <= self.last_duration.min(f64::from(BATCH) * self.shortest);
        *self = Self { last_duration: self.duration, ..Self::new(self.shortest) };
        Some(is_crowded)
    }
}
