//! drawstate's speed targets, judged on the rows of one run.

use crate::cell::{Api, Cell, Library, Variant};
use crate::row::Row;
use crate::scene::Workload;

/// The rows that one of ours is held against. The best of them counts.
#[derive(Clone, Copy)]
enum Rival {
    /// wgpu, bgfx or OpenSceneGraph on the same API, with one draw or node for each object.
    PlainPeer,
    /// That one of them.
    Plain(Library),
    /// Any hand-written variant on the same API.
    ByHand,
    /// The same cell of another workload.
    Itself(Workload),
}

impl Rival {
    fn includes(self, ours: &Cell, other: &Cell) -> bool {
        let alike = (other.workload, other.api) == (ours.workload, ours.api);
        let plain = alike && !other.variant.is_batched();
        match self {
            Self::PlainPeer => plain && matches!(other.library, Library::Wgpu | Library::Bgfx | Library::Osg),
            Self::Plain(library) => plain && other.library == library,
            Self::ByHand => alike && other.library == Library::ByHand,
            Self::Itself(workload) => *other == Cell { workload, ..*ours },
        }
    }
}

#[derive(Clone, Copy)]
enum Goal {
    /// The rival's figure over ours is at least this.
    TimesAsFast(f64, Rival),
    /// Our figure over the rival's is at most this.
    AtMostTimes(f64, Rival),
    /// Our figure exceeds our own `warm_us` by at most this many microseconds.
    OverWarm(f64),
}

struct Target {
    ours: Cell,
    figure: &'static str,
    goal: Goal,
    /// A software driver's own work on the calling thread rules the goal out.
    needs_gpu: bool,
}

fn targets() -> Vec<Target> {
    use {Api::*, Goal::*, Rival::*, Workload::*};
    let mut targets = Vec::new();
    let mut add = |(workload, api, variant), figure, goal, needs_gpu| {
        let ours = Cell { workload, library: Library::Drawstate, api, variant: Variant(variant) };
        targets.push(Target { ours, figure, goal, needs_gpu });
    };
    for (ours, speed_up, needs_gpu, over_hand) in [
        ((Crowd, Vulkan, "pass"), 8.0, false, 1.5),
        ((Mixed, Vulkan, "queue"), 5.0, false, 1.2),
        ((Churn, Vulkan, "pass"), 2.0, true, 1.1),
        ((Crowd, Gl, "pass"), 2.0, true, 1.2),
        ((Mixed, Gl, "queue"), 2.0, true, 1.2),
        ((Churn, Gl, "pass"), 2.0, true, 1.2),
    ] {
        add(ours, "cpu_ns", TimesAsFast(speed_up, PlainPeer), needs_gpu);
        add(ours, "cpu_ns", AtMostTimes(over_hand, ByHand), false);
        add(ours, "frame_ms", AtMostTimes(1.25, ByHand), false);
    }
    add((Churn, Null, "pass"), "cpu_ns", TimesAsFast(2.0, Plain(Library::Bgfx)), false);
    for (workload, speed_up) in [(CrowdMoving, 10.0), (MixedMoving, 10.0), (Still, 50.0)] {
        add((workload, Null, "scene"), "cpu_ns", TimesAsFast(speed_up, Plain(Library::Osg)), false);
    }
    add((FirstUse, Vulkan, "pass"), "worst_us", AtMostTimes(0.5, Plain(Library::Wgpu)), false);
    add((FirstUse, Vulkan, "pass"), "worst_us", OverWarm(1000.0), true);
    for (tenfold, usual, variant) in
        [(CrowdTenfold, Crowd, "pass"), (MixedTenfold, Mixed, "queue"), (ChurnTenfold, Churn, "pass")]
    {
        add((tenfold, Null, variant), "cpu_ns", AtMostTimes(1.5, Itself(usual)), false);
    }
    targets
}

impl Target {
    fn wanted(&self) -> String {
        match self.goal {
            Goal::TimesAsFast(ratio, _) => format!("{ratio}x as fast"),
            Goal::AtMostTimes(ratio, _) => format!("at most {ratio}x"),
            Goal::OverWarm(micros) => format!("at most +{micros} us"),
        }
    }

    /// What ours was held against, the result, and whether it meets the goal.
    fn compare(&self, ours: &Row, rows: &[Row]) -> Option<(String, String, bool)> {
        let own = ours.figure(self.figure)?;
        let best = |rival: Rival| {
            let rivals = rows.iter().filter(|row| rival.includes(&self.ours, &row.cell));
            let figures = rivals.filter_map(|row| Some((row.cell.to_string(), row.figure(self.figure)?)));
            figures.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        Some(match self.goal {
            Goal::TimesAsFast(ratio, rival) => {
                let (name, theirs) = best(rival)?;
                (name, format!("{:.2}x as fast", theirs / own), theirs / own >= ratio)
            }
            Goal::AtMostTimes(ratio, rival) => {
                let (name, theirs) = best(rival)?;
                (name, format!("{:.2}x", own / theirs), own / theirs <= ratio)
            }
            Goal::OverWarm(micros) => {
                let over = own - ours.figure("warm_us")?;
                ("its own warm_us".into(), format!("{over:+.0} us"), over <= micros)
            }
        })
    }

    /// A line of the table, unless our cell was not part of the run.
    fn judge(&self, rows: &[Row]) -> Option<[String; 6]> {
        let ours = rows.iter().find(|row| row.cell == self.ours)?;
        let (rival, result, verdict) = match self.compare(ours, rows) {
            None => ("-".into(), "-".into(), "unmeasured"),
            Some((rival, result, _)) if self.needs_gpu && ours.ran_in_software() => {
                (rival, result, "needs a GPU")
            }
            Some((rival, result, met)) => (rival, result, if met { "met" } else { "MISSED" }),
        };
        Some([self.ours.to_string(), self.figure.into(), rival, result, self.wanted(), verdict.into()])
    }
}

/// The targets of those of our cells that ran, in aligned columns. Empty if none did.
pub fn table(rows: &[Row]) -> String {
    let mut lines: Vec<_> = targets().iter().filter_map(|target| target.judge(rows)).collect();
    if lines.is_empty() {
        return String::new();
    }
    lines.insert(0, ["cell", "figure", "against", "result", "target", "verdict"].map(String::from));
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let mut table = String::from("\n");
    for line in &lines {
        let padded: Vec<_> =
            line.iter().enumerate().map(|(i, text)| format!("{text:0$}", width(i))).collect();
        table += padded.join("  ").trim_end();
        table += "\n";
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::row::Report;

    /// The first target that these rows bear on: the rival, the result and the verdict.
    fn first_line(device: &str, rows: &[(&str, &str)]) -> [String; 3] {
        let row = |&(name, columns): &(&str, &str)| Row {
            cell: crate::cell::all().find(|cell| cell.to_string() == name).unwrap(),
            outcome: Ok(Report { device: device.into(), columns: columns.into() }),
        };
        let rows: Vec<_> = rows.iter().map(row).collect();
        let [_, _, rival, result, _, verdict] =
            targets().iter().find_map(|target| target.judge(&rows)).unwrap();
        [rival, result, verdict]
    }

    #[test]
    fn the_plain_peer_is_the_fastest_unbatched_one_with_a_right_picture_on_the_same_api() {
        let rows = [
            ("crowd drawstate-vulkan pass", "cpu_ns=10\tok"),
            ("crowd wgpu-vulkan draws", "cpu_ns=100\tok"),
            ("crowd wgpu-vulkan offsets", "cpu_ns=70\tok"),
            ("crowd wgpu-vulkan instanced", "cpu_ns=8\tok"),
            ("crowd bgfx-vulkan draws", "cpu_ns=20\tMISMATCH"),
            ("crowd wgpu-gl draws", "cpu_ns=30\tok"),
            ("crowd vulkan draws", "cpu_ns=40\tok"),
        ];
        assert_eq!(first_line("a GPU", &rows), ["crowd wgpu-vulkan offsets", "7.00x as fast", "MISSED"]);
        assert_eq!(first_line("a GPU", &rows[..2]), ["crowd wgpu-vulkan draws", "10.00x as fast", "met"]);
    }

    #[test]
    fn a_wrong_picture_of_ours_meets_no_target() {
        let rows =
            [("crowd drawstate-gl pass", "cpu_ns=1\tMISMATCH"), ("crowd osg shader", "cpu_ns=500\tok")];
        assert_eq!(first_line("a GPU", &rows), ["-", "-", "unmeasured"]);
    }

    #[test]
    fn a_target_for_gpus_is_not_judged_in_software() {
        let rows = [("crowd drawstate-gl pass", "cpu_ns=1\tok"), ("crowd osg shader", "cpu_ns=500\tok")];
        assert_eq!(first_line("llvmpipe (LLVM 15)", &rows)[2], "needs a GPU");
        assert_eq!(first_line("a GPU", &rows)[2], "met");
    }
}
