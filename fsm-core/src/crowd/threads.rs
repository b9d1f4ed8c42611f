//! An update on rayon's threads. They run the members' code page by page, and the members then
//! move in the order in which one thread would have moved them.

use super::ids::Ids;
use super::lists::Sheet;
use super::sleep::put_away;
use super::update::{Update, infallible, noting_failures};
use super::workload::timed;
use super::{Crowd, Id, Member};
use alloc::vec::Vec;
use core::{convert::Infallible, time::Duration};
use rayon::prelude::*;

/// Left alone, rayon makes so few that one thread may wait long for another's last.
const TASKS_FOR_A_THREAD: usize = 16;

/// One page of an update. Generated code offers it a function for each leaf, as it does to an
/// [`Update`].
pub struct PageUpdate<'t, 'c, M, B, E> {
    list: usize,
    sheet: &'t mut Sheet<'c, (M, B)>,
    ids: &'t Ids,
    report: &'t mut Report<E>,
}

/// What one task leaves for the calling thread to do.
struct Report<E> {
    /// The page and the offset of each member that may belong elsewhere.
    picked: Vec<(u32, u16)>,
    failures: Vec<(Id, E)>,
}

impl<M, B, E> PageUpdate<'_, '_, M, B, E> {
    #[inline]
    pub fn try_leaf(&mut self, leaf: usize, update: impl FnMut(&mut M, &mut B) -> Result<bool, E>) {
        if leaf == self.list {
            let Report { picked, failures } = self.report;
            let may_leave = &mut noting_failures(update, self.ids, failures);
            self.sheet.pick(may_leave, |page, offset| picked.push((page, offset)));
        }
    }
}

impl<M, B> PageUpdate<'_, '_, M, B, Infallible> {
    #[inline]
    pub fn leaf(&mut self, leaf: usize, update: impl FnMut(&mut M, &mut B) -> bool) {
        self.try_leaf(leaf, infallible(update));
    }
}

impl<M: Member, B, E> Update<'_, M, B, E> {
    pub fn on_threads(&mut self, update: impl Fn(&mut PageUpdate<M, B, E>) + Sync)
    where
        M: Send,
        B: Send,
        E: Send,
    {
        let Crowd { ids, members, wheel, waiting, workload, .. } = &mut *self.crowd;
        let run = |sheets: &mut [(usize, Sheet<_>)]| {
            let mut report = Report { picked: Vec::new(), failures: Vec::new() };
            for (list, sheet) in sheets {
                update(&mut PageUpdate { list: *list, sheet, ids, report: &mut report });
            }
            report
        };
        let mut sheets = members.sheets(waiting);
        let task_len = sheets.len() / (TASKS_FOR_A_THREAD * rayon::current_num_threads()) + 1;
        let tasks = sheets.par_chunks_mut(task_len).with_max_len(1);
        let reports: Vec<_> = tasks.map(|sheets| timed(|| run(sheets))).collect();

        workload.latest = reports.iter().map(|&(_, time)| time).sum::<Option<Duration>>();
        for (Report { picked, failures }, _) in reports {
            self.failures.extend(failures);
            members.send(&picked, |(machine, _)| machine.leaf(), put_away(wheel, self.dt));
        }
    }
}
