use ::fsm_core::__private::path::*;
#[derive(Debug, Clone)]
/// Patrols, chases the player, attacks, can be stunned, and dies.
/**
 # Transitions

 | State | Trigger | Leads to |
 |---|---|---|
 | | start | `Rest` |
 | `Alive` | `on Hit(damage)` | stays |
 | `Alive` | `when me.hp == 0` | `Dead` |
 | `Alive` › `Active` | `on Stun(time)` | push `Stunned` |
 | `Alive` › `Active` › `Patrol` | `when me.distance(world.player()) <= me.sight` | `Chase` |
 | `Alive` › `Active` › `Patrol` › `Rest` | `after 2s` | `Walk` |
 | `Alive` › `Active` › `Patrol` › `Walk` | `when me.distance(*goal) < 0.1` | `Rest` |
 | `Alive` › `Active` › `Chase` | `when me.distance(world.player()) <= me.reach` | `Attack` |
 | `Alive` › `Active` › `Chase` | `when me.distance(world.player()) > me.sight` | `Patrol` |
 | `Alive` › `Active` › `Attack` | `when me.distance(world.player()) > me.reach` | `Chase` |
 | `Alive` › `Active` › `Attack` | `every 1.2s` | stays |
 | `Alive` › `Stunned` | `after left` | pop: the paused state |
 | `Alive` › `Stunned` | `on Stun(time)` | stays |
 | `Dead` | `after 1s` | `Gone` |*/
#[repr(u8)]
pub enum Enemy {
    /// In the state `Rest`.
    Rest(EnemyRest),
    /// In the state `Walk`.
    Walk(EnemyWalk),
    /// In the state `Chase`.
    Chase(EnemyChase),
    /// In the state `Attack`.
    Attack(EnemyAttack),
    /// In the state `Stunned`.
    Stunned(EnemyStunned),
    /// In the state `Dead`.
    Dead(EnemyDead),
    /// In the state `Gone`.
    Gone(EnemyGone),
}
/// The events of [`Enemy`].
pub enum EnemyEvent {
    /// What the method `hit` sends.
    Hit(u32),
    /// What the method `stun` sends.
    Stun(Duration),
}
/// The states of [`Enemy`], groups included.
#[derive(::core::marker::Copy, ::core::cmp::PartialEq, ::core::cmp::Eq)]
#[derive(::core::cmp::PartialOrd, ::core::cmp::Ord, ::core::hash::Hash)]
pub enum EnemyState {
    /// A group of states.
    Alive,
    /// A group of states.
    Active,
    /// A group of states.
    Patrol,
    /// The state of [`EnemyRest`].
    Rest,
    /// The state of [`EnemyWalk`].
    Walk,
    /// The state of [`EnemyChase`].
    Chase,
    /// The state of [`EnemyAttack`].
    Attack,
    /// The state of [`EnemyStunned`].
    Stunned,
    /// The state of [`EnemyDead`].
    Dead,
    /// The state of [`EnemyGone`].
    Gone,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Rest`.
pub struct EnemyRest {
    rest_timer: __fsm::ShortTimer,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Walk`.
pub struct EnemyWalk {
    goal: Vec2,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Chase`.
pub struct EnemyChase(());
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Attack`.
pub struct EnemyAttack {
    attack_timer: __fsm::ShortTimer,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Stunned`.
pub struct EnemyStunned {
    left: Duration,
    stunned_timer: __fsm::FieldTimer,
    paused: __fsm::Option<__EnemyPaused>,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Dead`.
pub struct EnemyDead {
    dead_timer: __fsm::ShortTimer,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Gone`.
pub struct EnemyGone(());
#[derive(Debug, Clone)]
enum __EnemyPaused {
    Rest { rest_timer: __fsm::ShortTimer },
    Walk { goal: Vec2 },
    Chase {},
    Attack { attack_timer: __fsm::ShortTimer },
}
enum __EnemyTimer {
    RestAfter,
    AttackEvery,
    StunnedAfter,
    DeadAfter,
}
enum __EnemyMark {
    Alive,
    Patrol,
    Walk,
    Chase,
    Attack,
    StunnedAfter,
}
impl EnemyRest {
    /// Leads to [`EnemyRest`], and may go on from there.
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Rest(self).__after(EnemyEvent::Hit(damage), me, world)
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Rest(self).__after(EnemyEvent::Stun(time), me, world)
    }
}
impl EnemyWalk {
    /// Leads to [`EnemyWalk`], and may go on from there.
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Walk(self).__after(EnemyEvent::Hit(damage), me, world)
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Walk(self).__after(EnemyEvent::Stun(time), me, world)
    }
}
impl EnemyChase {
    /// Leads to [`EnemyChase`], and may go on from there.
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Chase(self).__after(EnemyEvent::Hit(damage), me, world)
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Chase(self).__after(EnemyEvent::Stun(time), me, world)
    }
}
impl EnemyAttack {
    /// Leads to [`EnemyAttack`], and may go on from there.
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Attack(self).__after(EnemyEvent::Hit(damage), me, world)
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Attack(self).__after(EnemyEvent::Stun(time), me, world)
    }
}
impl EnemyStunned {
    /// Leads to [`EnemyStunned`], and may go on from there.
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Stunned(self).__after(EnemyEvent::Hit(damage), me, world)
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        Enemy::Stunned(self).__after(EnemyEvent::Stun(time), me, world)
    }
}
impl Enemy {
    /// Starts the machine in `Rest`, running its hooks.
    pub fn start(me: &mut Body, world: &mut impl World) -> Self {
        let call = &mut __fsm::Call::<1>::new();
        let mut started = Enemy::Rest({
            let next = EnemyRest {
                rest_timer: __fsm::ShortTimer::secs(2),
            };
            let change = __fsm::started(EnemyState::Rest);
            Enemy::__enemy_changed(change, me, world);
            next
        });
        started.__settle(call, me, world);
        started
    }
    /// Starts the machine as [`start`](Self::start) does, for use through [`handle`](Self::handle).
    pub fn new(me: &mut Body, world: &mut impl World) -> Self {
        Self::start(me, world)
    }
    /// Gives the event to the first arm that takes it, from the active leaf outwards.
    ///
    /// # Errors
    /// An event that no arm takes is handed back, and the machine changes nothing.
    #[inline]
    pub fn handle(
        &mut self,
        event: EnemyEvent,
        me: &mut Body,
        world: &mut impl World,
    ) -> __fsm::Result<(), __fsm::Refused<EnemyState, EnemyEvent>> {
        let call = &mut __fsm::Call::<1>::new();
        match self.__dispatch(event, me, world) {
            __fsm::Ok(()) => {
                self.__settle(call, me, world);
                __fsm::Ok(())
            }
            __fsm::Err(event) => __fsm::Err(__fsm::refused(self.state(), event)),
        }
    }
    /// Lets `dt` pass: tries the `when` arms, runs the `update` hooks and fires the timers.
    #[inline]
    pub fn update(
        &mut self,
        dt: __fsm::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let call = &mut __fsm::Call::<1>::new();
        let frame = &mut __fsm::Frame::new(dt);
        if let Enemy::Stunned(state) = self {
            state.stunned_timer.wake();
        }
        if self.__try_conditions(call, me, world)
            || self.__spend_time(frame, call, me, world)
        {
            __fsm::cold_path();
            self.__finish_update(&mut frame.take(), &mut call.take(), me, world);
        }
    }
    /// How much time must pass for the next timer to fire, if any is running.
    #[inline]
    pub fn next_deadline(&self) -> __fsm::Option<__fsm::Duration> {
        let mut next = __fsm::Wait::NEVER;
        let mut report = |deadline| next = next.sooner(deadline);
        match self {
            Enemy::Rest(state) => report(state.rest_timer.deadline()),
            Enemy::Attack(state) => report(state.attack_timer.deadline()),
            Enemy::Stunned(state) => report(state.stunned_timer.deadline(&state.left)),
            Enemy::Dead(state) => report(state.dead_timer.deadline()),
            _ => {}
        }
        next.deadline()
    }
    /// The active leaf. Of a parallel state, ask [`is`](Self::is) about the regions.
    #[inline]
    pub fn state(&self) -> EnemyState {
        match self {
            Enemy::Rest(_) => EnemyState::Rest,
            Enemy::Walk(_) => EnemyState::Walk,
            Enemy::Chase(_) => EnemyState::Chase,
            Enemy::Attack(_) => EnemyState::Attack,
            Enemy::Stunned(_) => EnemyState::Stunned,
            Enemy::Dead(_) => EnemyState::Dead,
            Enemy::Gone(_) => EnemyState::Gone,
        }
    }
    /// Whether the state is active. A group is, while any state in it is.
    #[inline]
    pub fn is(&self, state: EnemyState) -> __fsm::bool {
        let last = match state {
            EnemyState::Alive => EnemyState::Stunned,
            EnemyState::Active => EnemyState::Attack,
            EnemyState::Patrol => EnemyState::Walk,
            _ => state,
        };
        (state..=last).contains(&self.state())
    }
    /// Whether the machine has reached a top-level `final` state.
    #[inline]
    pub fn is_finished(&self) -> __fsm::bool {
        self.is(EnemyState::Gone)
    }
    /// Whether an active state has an arm for this kind of event. It tries no guard or pattern.
    #[inline]
    pub fn accepts(&self, _: &EnemyEvent) -> __fsm::bool {
        self.is(EnemyState::Alive)
    }
    /// Whether a `push` has paused the state, and no `pop` has resumed it yet.
    #[inline]
    pub fn is_paused(&self, state: EnemyState) -> __fsm::bool {
        let is_active = self.is(state);
        let has = |leaf| !is_active && __fsm::holds(EnemyState::parent, state, leaf);
        match self {
            Enemy::Stunned(EnemyStunned { paused, .. }) => {
                match paused {
                    __fsm::Some(__EnemyPaused::Rest { .. }) => has(EnemyState::Rest),
                    __fsm::Some(__EnemyPaused::Walk { .. }) => has(EnemyState::Walk),
                    __fsm::Some(__EnemyPaused::Chase { .. }) => has(EnemyState::Chase),
                    __fsm::Some(__EnemyPaused::Attack { .. }) => has(EnemyState::Attack),
                    _ => false,
                }
            }
            _ => false,
        }
    }
    fn in_rest(_: &mut Body, _: &mut impl World) -> EnemyRest {
        EnemyRest {
            rest_timer: __fsm::ShortTimer::secs(2),
        }
    }
    fn in_walk(goal: Vec2, _: &mut Body, _: &mut impl World) -> EnemyWalk {
        EnemyWalk { goal }
    }
    fn in_chase(_: &mut Body, _: &mut impl World) -> EnemyChase {
        EnemyChase(())
    }
    fn in_attack(_: &mut Body, _: &mut impl World) -> EnemyAttack {
        EnemyAttack {
            attack_timer: __fsm::ShortTimer::millis(1200),
        }
    }
    fn in_stunned(left: Duration, _: &mut Body, _: &mut impl World) -> EnemyStunned {
        EnemyStunned {
            left,
            stunned_timer: __fsm::FieldTimer::Fresh,
            paused: __fsm::None,
        }
    }
    fn in_dead(_: &mut Body, _: &mut impl World) -> EnemyDead {
        EnemyDead {
            dead_timer: __fsm::ShortTimer::secs(1),
        }
    }
    fn in_gone(_: &mut Body, _: &mut impl World) -> EnemyGone {
        EnemyGone(())
    }
    #[inline]
    fn __alive_on_hit(damage: u32, me: &mut Body) {
        me.hp = me.hp.saturating_sub(damage);
    }
    #[inline]
    fn __alive_when(me: &mut Body) -> __fsm::bool {
        me.hp == 0
    }
    #[inline]
    fn __patrol_when(me: &mut Body, world: &mut impl World) -> __fsm::bool {
        me.distance(world.player()) <= me.sight
    }
    #[inline]
    fn __rest_after(me: &mut Body, world: &mut impl World) -> Vec2 {
        world.point_near(me.pos)
    }
    #[inline]
    fn __walk_when(goal: &mut Vec2, me: &mut Body) -> __fsm::bool {
        me.distance(*goal) < 0.1
    }
    #[inline]
    fn __chase_when(me: &mut Body, world: &mut impl World) -> __fsm::bool {
        me.distance(world.player()) <= me.reach
    }
    #[inline]
    fn __chase_when_2(me: &mut Body, world: &mut impl World) -> __fsm::bool {
        me.distance(world.player()) > me.sight
    }
    #[inline]
    fn __attack_when(me: &mut Body, world: &mut impl World) -> __fsm::bool {
        me.distance(world.player()) > me.reach
    }
    #[inline]
    fn __attack_every(me: &mut Body, world: &mut impl World) {
        world.fire(me.id)
    }
    #[inline]
    fn __stunned_on_stun(time: Duration, left: &mut Duration) {
        *left = left.saturating_add(time);
    }
    #[inline]
    fn __enemy_changed(
        change: __fsm::Change<EnemyState>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        world.animate(me.id, change)
    }
    #[inline]
    fn __walk_update(dt: __fsm::Duration, goal: &mut Vec2, me: &mut Body) {
        me.step_toward(*goal, dt)
    }
    #[inline]
    fn __chase_update(dt: __fsm::Duration, me: &mut Body, world: &mut impl World) {
        me.step_toward(world.player(), dt)
    }
    #[inline]
    fn __gone_enter(me: &mut Body, world: &mut impl World) {
        world.despawn(me.id)
    }
    #[inline(never)]
    fn __finish_update(
        &mut self,
        frame: &mut __fsm::Frame<__EnemyTimer>,
        call: &mut __fsm::Call<1>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        loop {
            frame.unring(&mut call.rang);
            match frame.take_due() {
                __fsm::Some(__EnemyTimer::RestAfter) => {
                    let goal = Enemy::__rest_after(me, world);
                    *self = Enemy::Walk(EnemyWalk { goal });
                    call.updated.clear(__EnemyMark::Walk as _);
                    self.__changed(EnemyState::Rest, __fsm::After, me, world);
                }
                __fsm::Some(__EnemyTimer::AttackEvery) => {
                    Enemy::__attack_every(me, world);
                    let Enemy::Attack(state) = self else { __fsm::unreachable!() };
                    state.attack_timer.set(__fsm::Timer::millis(1200));
                }
                __fsm::Some(__EnemyTimer::StunnedAfter) => {
                    let Enemy::Stunned(state) = self else { __fsm::unreachable!() };
                    if call.rang.insert(__EnemyMark::StunnedAfter as _) {
                        state.stunned_timer.ring(&mut state.left);
                        state.stunned_timer.spend(&state.left);
                        if state.paused.is_some() {
                            let rebuild = |old: Enemy| {
                                let Enemy::Stunned(old) = old else {
                                    __fsm::unreachable!()
                                };
                                (Enemy::__resume_in_alive(old.paused), old.left)
                            };
                            let _ = __fsm::switch(self, rebuild);
                            call.updated.clear(__EnemyMark::Walk as _);
                            call.updated.clear(__EnemyMark::Chase as _);
                            self.__changed(EnemyState::Stunned, __fsm::After, me, world);
                        }
                    } else {
                        state.stunned_timer.sit_out(&mut state.left);
                    }
                }
                __fsm::Some(__EnemyTimer::DeadAfter) => {
                    *self = Enemy::Gone(EnemyGone(()));
                    Enemy::__gone_enter(me, world);
                    self.__changed(EnemyState::Dead, __fsm::After, me, world);
                }
                _ => {}
            }
            self.__settle(call, me, world);
            if !self.__spend_time(frame, call, me, world) {
                break;
            }
        }
    }
    #[inline(always)]
    fn __spend_time(
        &mut self,
        frame: &mut __fsm::Frame<__EnemyTimer>,
        call: &mut __fsm::Call<1>,
        me: &mut Body,
        world: &mut impl World,
    ) -> __fsm::bool {
        match self {
            Enemy::Rest(state) => {
                frame.pass(__EnemyTimer::RestAfter, &mut state.rest_timer)
            }
            Enemy::Walk(state) => {
                if frame.runs_hooks() && call.updated.insert(__EnemyMark::Walk as _) {
                    Enemy::__walk_update(frame.left(), &mut state.goal, me);
                }
            }
            Enemy::Chase(_) => {
                if frame.runs_hooks() && call.updated.insert(__EnemyMark::Chase as _) {
                    Enemy::__chase_update(frame.left(), me, world);
                }
            }
            Enemy::Attack(state) => {
                frame.pass(__EnemyTimer::AttackEvery, &mut state.attack_timer)
            }
            Enemy::Stunned(state) => {
                let wait = state.stunned_timer.wait(&state.left);
                frame.watch(__EnemyTimer::StunnedAfter, wait);
                let passed = frame.advance();
                __fsm::count_down(&mut state.left, passed);
            }
            Enemy::Dead(state) => {
                frame.pass(__EnemyTimer::DeadAfter, &mut state.dead_timer)
            }
            _ => {}
        }
        frame.is_due()
    }
    #[inline]
    fn __settle(
        &mut self,
        call: &mut __fsm::Call<1>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        while self.__try_conditions(call, me, world) {}
        call.end_settling();
    }
    #[inline(always)]
    fn __try_conditions(
        &mut self,
        call: &mut __fsm::Call<1>,
        me: &mut Body,
        world: &mut impl World,
    ) -> __fsm::bool {
        match self {
            Enemy::Dead(_) | Enemy::Gone(_) => {}
            _ => {
                if !call.fired.has(__EnemyMark::Alive as _) && Enemy::__alive_when(me) {
                    call.fired.set(__EnemyMark::Alive as _);
                    let from = self.state();
                    *self = Enemy::Dead(EnemyDead {
                        dead_timer: __fsm::ShortTimer::secs(1),
                    });
                    self.__changed(from, __fsm::When, me, world);
                    return true;
                }
                match self {
                    Enemy::Chase(_) => {
                        if !call.fired.has(__EnemyMark::Chase as _) {
                            if Enemy::__chase_when(me, world) {
                                call.fired.set(__EnemyMark::Chase as _);
                                *self = Enemy::Attack(EnemyAttack {
                                    attack_timer: __fsm::ShortTimer::millis(1200),
                                });
                                self.__changed(EnemyState::Chase, __fsm::When, me, world);
                                return true;
                            }
                            if Enemy::__chase_when_2(me, world) {
                                call.fired.set(__EnemyMark::Chase as _);
                                *self = Enemy::Rest(EnemyRest {
                                    rest_timer: __fsm::ShortTimer::secs(2),
                                });
                                self.__changed(EnemyState::Chase, __fsm::When, me, world);
                                return true;
                            }
                        }
                    }
                    Enemy::Attack(_) => {
                        if !call.fired.has(__EnemyMark::Attack as _)
                            && Enemy::__attack_when(me, world)
                        {
                            call.fired.set(__EnemyMark::Attack as _);
                            *self = Enemy::Chase(EnemyChase(()));
                            call.updated.clear(__EnemyMark::Chase as _);
                            self.__changed(EnemyState::Attack, __fsm::When, me, world);
                            return true;
                        }
                    }
                    Enemy::Stunned(_) => {}
                    _ => {
                        if !call.fired.has(__EnemyMark::Patrol as _)
                            && Enemy::__patrol_when(me, world)
                        {
                            call.fired.set(__EnemyMark::Patrol as _);
                            let from = self.state();
                            *self = Enemy::Chase(EnemyChase(()));
                            call.updated.clear(__EnemyMark::Chase as _);
                            self.__changed(from, __fsm::When, me, world);
                            return true;
                        }
                        if let Enemy::Walk(state) = self {
                            if !call.fired.has(__EnemyMark::Walk as _)
                                && Enemy::__walk_when(&mut state.goal, me)
                            {
                                call.fired.set(__EnemyMark::Walk as _);
                                *self = Enemy::Rest(EnemyRest {
                                    rest_timer: __fsm::ShortTimer::secs(2),
                                });
                                self.__changed(EnemyState::Walk, __fsm::When, me, world);
                                return true;
                            }
                        }
                    }
                }
            }
        }
        false
    }
    #[inline]
    fn __dispatch(
        &mut self,
        event: EnemyEvent,
        me: &mut Body,
        world: &mut impl World,
    ) -> __fsm::Result<(), EnemyEvent> {
        match (&mut *self, event) {
            (Enemy::Stunned(state), EnemyEvent::Stun(time)) => {
                Enemy::__stunned_on_stun(time, &mut state.left);
                __fsm::Ok(())
            }
            (Enemy::Dead(_) | Enemy::Gone(_), event) => __fsm::Err(event),
            (_, EnemyEvent::Hit(damage)) => {
                Enemy::__alive_on_hit(damage, me);
                __fsm::Ok(())
            }
            (_, EnemyEvent::Stun(time)) => {
                let left = time;
                let from = self.state();
                let rebuild = |old: Enemy| {
                    let old_paused = old.__pause_in_alive();
                    Enemy::Stunned(EnemyStunned {
                        left,
                        stunned_timer: __fsm::FieldTimer::Fresh,
                        paused: __fsm::Some(old_paused),
                    })
                };
                __fsm::replace(self, rebuild);
                self.__changed(from, __fsm::Event("Stun"), me, world);
                __fsm::Ok(())
            }
        }
    }
    #[inline]
    fn __changed(
        &mut self,
        from: EnemyState,
        cause: __fsm::Cause,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let change = __fsm::changed(from, self.state(), cause);
        Enemy::__enemy_changed(change, me, world);
    }
    #[inline]
    fn __pause_in_alive(self) -> __EnemyPaused {
        match self {
            Enemy::Rest(EnemyRest { rest_timer }) => __EnemyPaused::Rest { rest_timer },
            Enemy::Walk(EnemyWalk { goal }) => __EnemyPaused::Walk { goal },
            Enemy::Chase(_) => __EnemyPaused::Chase {},
            Enemy::Attack(EnemyAttack { attack_timer }) => {
                __EnemyPaused::Attack {
                    attack_timer,
                }
            }
            _ => __fsm::unreachable!(),
        }
    }
    #[inline]
    fn __resume_in_alive(shelf: __fsm::Option<__EnemyPaused>) -> Self {
        let __fsm::Some(leaf) = shelf else { __fsm::unreachable!() };
        match leaf {
            __EnemyPaused::Rest { rest_timer } => Enemy::Rest(EnemyRest { rest_timer }),
            __EnemyPaused::Walk { goal } => Enemy::Walk(EnemyWalk { goal }),
            __EnemyPaused::Chase {} => Enemy::Chase(EnemyChase(())),
            __EnemyPaused::Attack { attack_timer } => {
                Enemy::Attack(EnemyAttack { attack_timer })
            }
        }
    }
    fn __after(
        mut self,
        event: EnemyEvent,
        me: &mut Body,
        world: &mut impl World,
    ) -> Self {
        let _ = self.handle(event, me, world);
        self
    }
}
impl EnemyEvent {
    /// The event's name, as it was declared.
    pub const fn name(&self) -> &'static __fsm::str {
        match self {
            Self::Hit(_damage) => "Hit",
            Self::Stun(_time) => "Stun",
        }
    }
}
impl __fsm::Named for EnemyEvent {
    fn name(&self) -> &'static __fsm::str {
        Self::name(self)
    }
}
impl EnemyState {
    /// Every state, in the order of the declaration.
    pub const ALL: [Self; 10] = __fsm::all(Self::__TREE);
    const __TREE: __fsm::Tree<Self> = &[
        (Self::Alive, "Alive", __fsm::None),
        (Self::Active, "Active", __fsm::Some(Self::Alive)),
        (Self::Patrol, "Patrol", __fsm::Some(Self::Active)),
        (Self::Rest, "Rest", __fsm::Some(Self::Patrol)),
        (Self::Walk, "Walk", __fsm::Some(Self::Patrol)),
        (Self::Chase, "Chase", __fsm::Some(Self::Active)),
        (Self::Attack, "Attack", __fsm::Some(Self::Active)),
        (Self::Stunned, "Stunned", __fsm::Some(Self::Alive)),
        (Self::Dead, "Dead", __fsm::None),
        (Self::Gone, "Gone", __fsm::None),
    ];
    /// The state's name, as it was declared.
    pub const fn name(self) -> &'static __fsm::str {
        Self::__TREE[self as __fsm::usize].1
    }
    /// The state that this one is declared in.
    pub const fn parent(self) -> __fsm::Option<Self> {
        Self::__TREE[self as __fsm::usize].2
    }
}
#[automatically_derived]
impl ::core::clone::Clone for EnemyState {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}
impl __fsm::Named for EnemyState {
    fn name(&self) -> &'static __fsm::str {
        Self::name(*self)
    }
}
impl __fsm::fmt::Debug for EnemyState {
    fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl __fsm::fmt::Display for EnemyState {
    fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl ::core::str::FromStr for EnemyState {
    type Err = __fsm::UnknownState;
    fn from_str(name: &__fsm::str) -> __fsm::Result<Self, __fsm::UnknownState> {
        __fsm::parse_state(&Self::ALL, &const { __fsm::names(Self::__TREE) }, name)
    }
}
impl __fsm::From<EnemyRest> for Enemy {
    fn from(state: EnemyRest) -> Self {
        Enemy::Rest(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyRest {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Rest(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<EnemyWalk> for Enemy {
    fn from(state: EnemyWalk) -> Self {
        Enemy::Walk(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyWalk {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Walk(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<EnemyChase> for Enemy {
    fn from(state: EnemyChase) -> Self {
        Enemy::Chase(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyChase {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Chase(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<EnemyAttack> for Enemy {
    fn from(state: EnemyAttack) -> Self {
        Enemy::Attack(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyAttack {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Attack(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<EnemyStunned> for Enemy {
    fn from(state: EnemyStunned) -> Self {
        Enemy::Stunned(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyStunned {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Stunned(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<EnemyDead> for Enemy {
    fn from(state: EnemyDead) -> Self {
        Enemy::Dead(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyDead {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Dead(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
impl __fsm::From<EnemyGone> for Enemy {
    fn from(state: EnemyGone) -> Self {
        Enemy::Gone(state)
    }
}
impl __fsm::TryFrom<Enemy> for EnemyGone {
    type Error = Enemy;
    fn try_from(any: Enemy) -> __fsm::Result<Self, Enemy> {
        if let Enemy::Gone(it) = any { __fsm::Ok(it) } else { __fsm::Err(any) }
    }
}
