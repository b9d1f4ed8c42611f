use ::fsm_core::__private::path::*;
/// The `Door` machine, in any of its states.
/**
 # Transitions

 | State | Trigger | Leads to |
 |---|---|---|
 | | start | `Closed` |
 | `Closed` | `on Open` | `Opened` |
 | `Closed` | `on Lock(code)` | `Locked` |
 | `Opened` | `on Close` | `Closed` |
 | `Locked` | `on Unlock(attempt) if attempt == *code` | `Closed` |*/
enum Door {
    Closed(DoorClosed),
    Opened(DoorOpened),
    Locked(DoorLocked),
}
/// The events of [`Door`].
enum DoorEvent {
    Open,
    Close,
    Lock(u32),
    Unlock(u32),
}
/// The states of [`Door`], groups included.
#[derive(::core::marker::Copy, ::core::cmp::PartialEq, ::core::cmp::Eq)]
#[derive(::core::cmp::PartialOrd, ::core::cmp::Ord, ::core::hash::Hash)]
enum DoorState {
    Closed,
    Opened,
    Locked,
}
/// [`Door`] in the state `Closed`.
struct DoorClosed(());
/// [`Door`] in the state `Opened`.
struct DoorOpened(());
/// [`Door`] in the state `Locked`.
struct DoorLocked {
    code: u32,
}
impl DoorClosed {
    /// Leads to [`DoorOpened`].
    #[inline]
    fn open(self) -> DoorOpened {
        DoorOpened(())
    }
    /// Leads to [`DoorLocked`].
    #[inline]
    fn lock(self, code: u32) -> DoorLocked {
        DoorLocked { code }
    }
}
impl DoorOpened {
    /// Leads to [`DoorClosed`].
    #[inline]
    fn close(self) -> DoorClosed {
        DoorClosed(())
    }
}
impl DoorLocked {
    /// Leads to [`DoorClosed`]. Hands the event back if no arm takes it.
    #[inline]
    fn unlock(
        mut self,
        attempt: u32,
    ) -> __fsm::Result<DoorClosed, __fsm::Refused<Self, DoorEvent>> {
        match Door::__locked_on_unlock(attempt, &mut self.code) {
            __fsm::Taken(()) => __fsm::Ok(DoorClosed(())),
            __fsm::Passed(attempt) => {
                __fsm::Err(__fsm::refused(self, DoorEvent::Unlock(attempt)))
            }
        }
    }
}
impl __fsm::Named for DoorLocked {
    fn name(&self) -> &'static __fsm::str {
        "Locked"
    }
}
impl Door {
    /// Starts the machine in `Closed`, running its hooks.
    #[inline]
    const fn start() -> DoorClosed {
        DoorClosed(())
    }
    /// Starts the machine as [`start`](Self::start) does, for use through [`handle`](Self::handle).
    #[inline]
    const fn new() -> Self {
        Door::Closed(Self::start())
    }
    /// Gives the event to the first arm that takes it, from the active leaf outwards.
    ///
    /// # Errors
    /// An event that no arm takes is handed back, and the machine changes nothing.
    #[cfg_attr(any(debug_assertions, target_os = "none"), inline)]
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn handle(
        &mut self,
        event: DoorEvent,
    ) -> __fsm::Result<(), __fsm::Refused<DoorState, DoorEvent>> {
        match (&mut *self, event) {
            (Door::Closed(_), DoorEvent::Open) => {
                *self = Door::Opened(DoorOpened(()));
                __fsm::Ok(())
            }
            (Door::Closed(_), DoorEvent::Lock(code)) => {
                *self = Door::Locked(DoorLocked { code });
                __fsm::Ok(())
            }
            (Door::Opened(_), DoorEvent::Close) => {
                *self = Door::Closed(DoorClosed(()));
                __fsm::Ok(())
            }
            (Door::Locked(state), DoorEvent::Unlock(attempt)) => {
                match Door::__locked_on_unlock(attempt, &mut state.code) {
                    __fsm::Taken(()) => {
                        *self = Door::Closed(DoorClosed(()));
                        __fsm::Ok(())
                    }
                    __fsm::Passed(attempt) => {
                        __fsm::Err(
                            __fsm::refused(self.state(), DoorEvent::Unlock(attempt)),
                        )
                    }
                }
            }
            (_, event) => __fsm::Err(__fsm::refused(self.state(), event)),
        }
    }
    /// The active leaf. Of a parallel state, ask [`is`](Self::is) about the regions.
    #[inline]
    fn state(&self) -> DoorState {
        match self {
            Door::Closed(_) => DoorState::Closed,
            Door::Opened(_) => DoorState::Opened,
            Door::Locked(_) => DoorState::Locked,
        }
    }
    /// Whether the state is active. A group is, while any state in it is.
    #[inline]
    fn is(&self, state: DoorState) -> __fsm::bool {
        self.state() == state
    }
    /// Whether the machine has reached a top-level `final` state.
    #[inline]
    fn is_finished(&self) -> __fsm::bool {
        false
    }
    /// Whether an active state has an arm for this kind of event. It tries no guard or pattern.
    #[inline]
    fn accepts(&self, event: &DoorEvent) -> __fsm::bool {
        match *event {
            DoorEvent::Open | DoorEvent::Lock(..) => self.is(DoorState::Closed),
            DoorEvent::Close => self.is(DoorState::Opened),
            DoorEvent::Unlock(..) => self.is(DoorState::Locked),
        }
    }
    fn in_closed() -> DoorClosed {
        DoorClosed(())
    }
    fn in_opened() -> DoorOpened {
        DoorOpened(())
    }
    fn in_locked(code: u32) -> DoorLocked {
        DoorLocked { code }
    }
    #[inline]
    fn __locked_on_unlock(attempt: u32, code: &mut u32) -> __fsm::Answer<(), u32> {
        if attempt == *code { __fsm::Taken(()) } else { __fsm::Passed(attempt) }
    }
}
impl DoorEvent {
    /// The event's name, as it was declared.
    const fn name(&self) -> &'static __fsm::str {
        match self {
            Self::Open => "Open",
            Self::Close => "Close",
            Self::Lock(_code) => "Lock",
            Self::Unlock(_attempt) => "Unlock",
        }
    }
}
impl __fsm::Named for DoorEvent {
    fn name(&self) -> &'static __fsm::str {
        Self::name(self)
    }
}
impl DoorState {
    /// Every state, in the order of the declaration.
    const ALL: [Self; 3] = __fsm::all(Self::__TREE);
    const __TREE: __fsm::Tree<Self> = &[
        (Self::Closed, "Closed", __fsm::None),
        (Self::Opened, "Opened", __fsm::None),
        (Self::Locked, "Locked", __fsm::None),
    ];
    /// The state's name, as it was declared.
    const fn name(self) -> &'static __fsm::str {
        Self::__TREE[self as __fsm::usize].1
    }
    /// The state that this one is declared in.
    const fn parent(self) -> __fsm::Option<Self> {
        Self::__TREE[self as __fsm::usize].2
    }
}
#[automatically_derived]
impl ::core::clone::Clone for DoorState {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}
impl __fsm::Named for DoorState {
    fn name(&self) -> &'static __fsm::str {
        Self::name(*self)
    }
}
impl __fsm::fmt::Debug for DoorState {
    fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl __fsm::fmt::Display for DoorState {
    fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl ::core::str::FromStr for DoorState {
    type Err = __fsm::UnknownState;
    fn from_str(name: &__fsm::str) -> __fsm::Result<Self, __fsm::UnknownState> {
        __fsm::parse_state(&Self::ALL, &const { __fsm::names(Self::__TREE) }, name)
    }
}
impl __fsm::From<DoorClosed> for Door {
    fn from(state: DoorClosed) -> Self {
        Door::Closed(state)
    }
}
impl __fsm::TryFrom<Door> for DoorClosed {
    type Error = Door;
    fn try_from(any: Door) -> __fsm::Result<Self, Door> {
        if let Door::Closed(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<DoorOpened> for Door {
    fn from(state: DoorOpened) -> Self {
        Door::Opened(state)
    }
}
impl __fsm::TryFrom<Door> for DoorOpened {
    type Error = Door;
    fn try_from(any: Door) -> __fsm::Result<Self, Door> {
        if let Door::Opened(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<DoorLocked> for Door {
    fn from(state: DoorLocked) -> Self {
        Door::Locked(state)
    }
}
impl __fsm::TryFrom<Door> for DoorLocked {
    type Error = Door;
    fn try_from(any: Door) -> __fsm::Result<Self, Door> {
        if let Door::Locked(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
