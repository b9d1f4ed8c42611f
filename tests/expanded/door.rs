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
impl DoorEvent {
    /// The event's name, as it was declared.
    const fn name(&self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Close => "Close",
            Self::Lock(_code) => "Lock",
            Self::Unlock(_attempt) => "Unlock",
        }
    }
}
impl ::fsm_core::Named for DoorEvent {
    fn name(&self) -> &'static str {
        Self::name(self)
    }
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
        let code = Door::closed_on_lock(code);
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
    ) -> ::core::result::Result<DoorClosed, ::fsm_core::Refused<Self, DoorEvent>> {
        let attempt = match Door::locked_on_unlock(attempt, &mut self.code) {
            ::fsm_core::__private::Arm::Taken(()) => {
                return ::core::result::Result::Ok(DoorClosed(()));
            }
            ::fsm_core::__private::Arm::Passed(payload) => payload,
        };
        ::core::result::Result::Err(::fsm_core::Refused {
            state: self,
            event: DoorEvent::Unlock(attempt),
        })
    }
}
impl ::fsm_core::Named for DoorLocked {
    fn name(&self) -> &'static str {
        "Locked"
    }
}
impl Door {
    /// Starts the machine in `Closed`, running its hooks.
    #[inline]
    fn start() -> DoorClosed {
        DoorClosed(())
    }
    /// Starts the machine as [`start`](Self::start) does, for use through [`handle`](Self::handle).
    #[inline]
    fn new() -> Self {
        Door::Closed(Self::start())
    }
    /// Gives the event to the first arm that takes it, from the active leaf outwards.
    ///
    /// # Errors
    /// An event that no arm takes is handed back, and the machine changes nothing.
    #[inline]
    fn handle(
        &mut self,
        event: DoorEvent,
    ) -> ::core::result::Result<(), ::fsm_core::Refused<DoorState, DoorEvent>> {
        match self.fsm_dispatch(event) {
            ::core::result::Result::Ok(()) => ::core::result::Result::Ok(()),
            ::core::result::Result::Err(event) => {
                ::core::result::Result::Err(::fsm_core::Refused {
                    state: self.state(),
                    event,
                })
            }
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
    fn is(&self, state: DoorState) -> bool {
        self.state() == state
    }
    /// Whether the machine has reached a top-level `final` state.
    #[inline]
    fn is_finished(&self) -> bool {
        false
    }
    /// Whether an active state has an arm for this kind of event. It tries no guard or pattern.
    #[inline]
    fn accepts(&self, event: &DoorEvent) -> bool {
        match self {
            Door::Closed(_) => {
                match event {
                    DoorEvent::Open | DoorEvent::Lock(..) => true,
                    _ => false,
                }
            }
            Door::Opened(_) => {
                match event {
                    DoorEvent::Close => true,
                    _ => false,
                }
            }
            Door::Locked(state) => {
                match event {
                    DoorEvent::Unlock(..) => true,
                    _ => false,
                }
            }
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
    fn fsm_dispatch(
        &mut self,
        event: DoorEvent,
    ) -> ::core::result::Result<(), DoorEvent> {
        match self {
            Door::Closed(_) => {
                match event {
                    DoorEvent::Open => {
                        *self = Door::Opened(DoorOpened(()));
                        ::core::result::Result::Ok(())
                    }
                    DoorEvent::Lock(code) => {
                        let code = Door::closed_on_lock(code);
                        *self = Door::Locked(DoorLocked { code });
                        ::core::result::Result::Ok(())
                    }
                    event => ::core::result::Result::Err(event),
                }
            }
            Door::Opened(_) => {
                match event {
                    DoorEvent::Close => {
                        *self = Door::Closed(DoorClosed(()));
                        ::core::result::Result::Ok(())
                    }
                    event => ::core::result::Result::Err(event),
                }
            }
            Door::Locked(state) => {
                match event {
                    DoorEvent::Unlock(attempt) => {
                        let attempt = match Door::locked_on_unlock(
                            attempt,
                            &mut state.code,
                        ) {
                            ::fsm_core::__private::Arm::Taken(()) => {
                                *self = Door::Closed(DoorClosed(()));
                                return ::core::result::Result::Ok(());
                            }
                            ::fsm_core::__private::Arm::Passed(payload) => payload,
                        };
                        ::core::result::Result::Err(DoorEvent::Unlock(attempt))
                    }
                    event => ::core::result::Result::Err(event),
                }
            }
        }
    }
    #[inline]
    fn closed_on_lock(code: u32) -> u32 {
        code
    }
    #[inline]
    fn locked_on_unlock(
        attempt: u32,
        code: &mut u32,
    ) -> ::fsm_core::__private::Arm<(), u32> {
        let _ = &code;
        if attempt == *code {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(attempt)
        }
    }
}
/// The states of [`Door`], groups included.
#[derive(
    ::core::marker::Copy,
    ::core::cmp::PartialEq,
    ::core::cmp::Eq,
    ::core::cmp::PartialOrd,
    ::core::cmp::Ord,
    ::core::hash::Hash
)]
enum DoorState {
    Closed,
    Opened,
    Locked,
}
impl DoorState {
    /// Every state, in the order of the declaration.
    const ALL: [Self; 3] = [Self::Closed, Self::Opened, Self::Locked];
    const FSM_NAMES: &'static [&'static str] = &["Closed", "Opened", "Locked"];
    /// The state's name, as it was declared.
    const fn name(self) -> &'static str {
        Self::FSM_NAMES[self as usize]
    }
    /// The state that this one is declared in.
    const fn parent(self) -> ::core::option::Option<Self> {
        ::core::option::Option::None
    }
}
#[automatically_derived]
impl ::core::clone::Clone for DoorState {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}
impl ::fsm_core::Named for DoorState {
    fn name(&self) -> &'static str {
        Self::name(*self)
    }
}
impl ::core::fmt::Debug for DoorState {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl ::core::fmt::Display for DoorState {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl ::core::str::FromStr for DoorState {
    type Err = ::fsm_core::UnknownState;
    fn from_str(name: &str) -> ::core::result::Result<Self, ::fsm_core::UnknownState> {
        ::fsm_core::__private::parse_state(&Self::ALL, Self::FSM_NAMES, name)
    }
}
impl ::core::convert::From<DoorClosed> for Door {
    fn from(state: DoorClosed) -> Self {
        Door::Closed(state)
    }
}
impl ::core::convert::TryFrom<Door> for DoorClosed {
    type Error = Door;
    fn try_from(machine: Door) -> ::core::result::Result<Self, Door> {
        if let Door::Closed(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<DoorOpened> for Door {
    fn from(state: DoorOpened) -> Self {
        Door::Opened(state)
    }
}
impl ::core::convert::TryFrom<Door> for DoorOpened {
    type Error = Door;
    fn try_from(machine: Door) -> ::core::result::Result<Self, Door> {
        if let Door::Opened(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<DoorLocked> for Door {
    fn from(state: DoorLocked) -> Self {
        Door::Locked(state)
    }
}
impl ::core::convert::TryFrom<Door> for DoorLocked {
    type Error = Door;
    fn try_from(machine: Door) -> ::core::result::Result<Self, Door> {
        if let Door::Locked(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
