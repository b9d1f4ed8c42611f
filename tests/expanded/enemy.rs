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
impl EnemyEvent {
    /// The event's name, as it was declared.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Hit(_damage) => "Hit",
            Self::Stun(_time) => "Stun",
        }
    }
}
impl ::fsm_core::Named for EnemyEvent {
    fn name(&self) -> &'static str {
        Self::name(self)
    }
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Rest`.
pub struct EnemyRest {
    rest_timer: ::fsm_core::__private::Timer,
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
    attack_timer: ::fsm_core::__private::Timer,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Stunned`.
pub struct EnemyStunned {
    left: Duration,
    stunned_timer: ::fsm_core::__private::FieldTimer,
    paused_by_stunned: ::core::option::Option<EnemyStunnedPausedStates>,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Dead`.
pub struct EnemyDead {
    dead_timer: ::fsm_core::__private::Timer,
}
#[derive(Debug, Clone)]
/// [`Enemy`] in the state `Gone`.
pub struct EnemyGone(());
#[derive(Debug, Clone)]
enum EnemyStunnedPausedStates {
    Rest { rest_timer: ::fsm_core::__private::Timer },
    Walk { goal: Vec2 },
    Chase {},
    Attack { attack_timer: ::fsm_core::__private::Timer },
}
impl EnemyRest {
    /// Leads to [`EnemyRest`], and may go on from there.
    #[inline]
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Rest(self);
        let _ = machine.handle(EnemyEvent::Hit(damage), me, world);
        machine
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    #[inline]
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Rest(self);
        let _ = machine.handle(EnemyEvent::Stun(time), me, world);
        machine
    }
}
impl EnemyWalk {
    /// Leads to [`EnemyWalk`], and may go on from there.
    #[inline]
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Walk(self);
        let _ = machine.handle(EnemyEvent::Hit(damage), me, world);
        machine
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    #[inline]
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Walk(self);
        let _ = machine.handle(EnemyEvent::Stun(time), me, world);
        machine
    }
}
impl EnemyChase {
    /// Leads to [`EnemyChase`], and may go on from there.
    #[inline]
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Chase(self);
        let _ = machine.handle(EnemyEvent::Hit(damage), me, world);
        machine
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    #[inline]
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Chase(self);
        let _ = machine.handle(EnemyEvent::Stun(time), me, world);
        machine
    }
}
impl EnemyAttack {
    /// Leads to [`EnemyAttack`], and may go on from there.
    #[inline]
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Attack(self);
        let _ = machine.handle(EnemyEvent::Hit(damage), me, world);
        machine
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    #[inline]
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Attack(self);
        let _ = machine.handle(EnemyEvent::Stun(time), me, world);
        machine
    }
}
impl EnemyStunned {
    /// Leads to [`EnemyStunned`], and may go on from there.
    #[inline]
    pub fn hit(self, damage: u32, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Stunned(self);
        let _ = machine.handle(EnemyEvent::Hit(damage), me, world);
        machine
    }
    /// Leads to [`EnemyStunned`], and may go on from there.
    #[inline]
    pub fn stun(self, time: Duration, me: &mut Body, world: &mut impl World) -> Enemy {
        let mut machine: Enemy = Enemy::Stunned(self);
        let _ = machine.handle(EnemyEvent::Stun(time), me, world);
        machine
    }
}
impl Enemy {
    /// Starts the machine in `Rest`, running its hooks.
    #[inline]
    pub fn start(me: &mut Body, world: &mut impl World) -> Self {
        let updated = &mut ::fsm_core::__private::Flags::<1>::empty();
        let mut machine: Self = Enemy::Rest(EnemyRest {
            rest_timer: ::fsm_core::__private::Timer::new(
                ::core::time::Duration::from_secs(2),
            ),
        });
        if let Enemy::Rest(state) = &mut machine {
            Enemy::enemy_changed(
                ::fsm_core::Change {
                    from: ::core::option::Option::None,
                    to: EnemyState::Rest,
                    cause: ::fsm_core::Cause::Start,
                },
                me,
                world,
            );
        }
        let _ = machine.fsm_settle(updated, me, world);
        machine
    }
    /// Starts the machine as [`start`](Self::start) does, for use through [`handle`](Self::handle).
    #[inline]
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
    ) -> ::core::result::Result<(), ::fsm_core::Refused<EnemyState, EnemyEvent>> {
        let updated = &mut ::fsm_core::__private::Flags::<1>::empty();
        match self.fsm_dispatch(event, updated, me, world) {
            ::core::result::Result::Ok(()) => {
                self.fsm_settle(updated, me, world);
                ::core::result::Result::Ok(())
            }
            ::core::result::Result::Err(event) => {
                ::core::result::Result::Err(::fsm_core::Refused {
                    state: self.state(),
                    event,
                })
            }
        }
    }
    /// Lets `dt` pass: tries the `when` arms, runs the `update` hooks and fires the timers.
    #[inline]
    pub fn update(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        match self {
            Enemy::Rest(_) => self.fsm_update_in_rest(dt, me, world),
            Enemy::Walk(_) => self.fsm_update_in_walk(dt, me, world),
            Enemy::Chase(_) => self.fsm_update_in_chase(dt, me, world),
            Enemy::Attack(_) => self.fsm_update_in_attack(dt, me, world),
            Enemy::Stunned(_) => self.fsm_update_in_stunned(dt, me, world),
            Enemy::Dead(_) => self.fsm_update_in_dead(dt, me, world),
            Enemy::Gone(_) => self.fsm_update_in_gone(dt, me, world),
        }
    }
    /// How much time must pass for the next timer to fire, if any is running.
    #[inline]
    pub fn next_deadline(&self) -> ::core::option::Option<::core::time::Duration> {
        let mut next = ::fsm_core::__private::Wait::NEVER;
        match self {
            Enemy::Rest(state) => {
                next = next.sooner(state.rest_timer.deadline());
            }
            Enemy::Attack(state) => {
                next = next.sooner(state.attack_timer.deadline());
            }
            Enemy::Stunned(state) => {
                next = next.sooner(state.stunned_timer.deadline(state.left));
            }
            Enemy::Dead(state) => {
                next = next.sooner(state.dead_timer.deadline());
            }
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
    pub fn is(&self, state: EnemyState) -> bool {
        match state {
            EnemyState::Alive => {
                match self {
                    Enemy::Rest(_)
                    | Enemy::Walk(_)
                    | Enemy::Chase(_)
                    | Enemy::Attack(_)
                    | Enemy::Stunned(_) => true,
                    _ => false,
                }
            }
            EnemyState::Active => {
                match self {
                    Enemy::Rest(_)
                    | Enemy::Walk(_)
                    | Enemy::Chase(_)
                    | Enemy::Attack(_) => true,
                    _ => false,
                }
            }
            EnemyState::Patrol => {
                match self {
                    Enemy::Rest(_) | Enemy::Walk(_) => true,
                    _ => false,
                }
            }
            _ => self.state() == state,
        }
    }
    /// Whether the machine has reached a top-level `final` state.
    #[inline]
    pub fn is_finished(&self) -> bool {
        match self {
            Enemy::Gone(_) => true,
            _ => false,
        }
    }
    /// Whether an active state has an arm for this kind of event. It tries no guard or pattern.
    #[inline]
    pub fn accepts(&self, event: &EnemyEvent) -> bool {
        match self {
            Enemy::Rest(state) => {
                match event {
                    EnemyEvent::Hit(..) | EnemyEvent::Stun(..) => true,
                    _ => false,
                }
            }
            Enemy::Walk(state) => {
                match event {
                    EnemyEvent::Hit(..) | EnemyEvent::Stun(..) => true,
                    _ => false,
                }
            }
            Enemy::Chase(_) => {
                match event {
                    EnemyEvent::Hit(..) | EnemyEvent::Stun(..) => true,
                    _ => false,
                }
            }
            Enemy::Attack(state) => {
                match event {
                    EnemyEvent::Hit(..) | EnemyEvent::Stun(..) => true,
                    _ => false,
                }
            }
            Enemy::Stunned(state) => {
                match event {
                    EnemyEvent::Hit(..) | EnemyEvent::Stun(..) => true,
                    _ => false,
                }
            }
            _ => false,
        }
    }
    fn in_rest(me: &mut Body, world: &mut impl World) -> EnemyRest {
        EnemyRest {
            rest_timer: ::fsm_core::__private::Timer::new(
                ::core::time::Duration::from_secs(2),
            ),
        }
    }
    fn in_walk(goal: Vec2, me: &mut Body, world: &mut impl World) -> EnemyWalk {
        EnemyWalk { goal }
    }
    fn in_chase(me: &mut Body, world: &mut impl World) -> EnemyChase {
        EnemyChase(())
    }
    fn in_attack(me: &mut Body, world: &mut impl World) -> EnemyAttack {
        EnemyAttack {
            attack_timer: ::fsm_core::__private::Timer::new(
                ::core::time::Duration::from_millis(1200),
            ),
        }
    }
    fn in_stunned(
        left: Duration,
        me: &mut Body,
        world: &mut impl World,
    ) -> EnemyStunned {
        EnemyStunned {
            left,
            stunned_timer: ::fsm_core::__private::FieldTimer::Fresh,
            paused_by_stunned: ::core::option::Option::None,
        }
    }
    fn in_dead(me: &mut Body, world: &mut impl World) -> EnemyDead {
        EnemyDead {
            dead_timer: ::fsm_core::__private::Timer::new(
                ::core::time::Duration::from_secs(1),
            ),
        }
    }
    fn in_gone(me: &mut Body, world: &mut impl World) -> EnemyGone {
        EnemyGone(())
    }
    #[inline]
    fn fsm_dispatch(
        &mut self,
        event: EnemyEvent,
        updated: &mut ::fsm_core::__private::Flags<1>,
        me: &mut Body,
        world: &mut impl World,
    ) -> ::core::result::Result<(), EnemyEvent> {
        match self {
            Enemy::Rest(state) => {
                match event {
                    EnemyEvent::Hit(damage) => {
                        Enemy::alive_on_hit(damage, me, world);
                        ::core::result::Result::Ok(())
                    }
                    EnemyEvent::Stun(time) => {
                        let left = Enemy::active_on_stun(time, me, world);
                        let _ = ::fsm_core::__private::switch(
                            self,
                            |leaf| match leaf {
                                Enemy::Rest(old) => {
                                    (
                                        Enemy::Stunned(EnemyStunned {
                                            left,
                                            stunned_timer: ::fsm_core::__private::FieldTimer::Fresh,
                                            paused_by_stunned: ::core::option::Option::Some(EnemyStunnedPausedStates::Rest {
                                                rest_timer: old.rest_timer,
                                            }),
                                        }),
                                        (),
                                    )
                                }
                                _ => ::core::unreachable!(),
                            },
                        );
                        if let Enemy::Stunned(state) = self {
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Rest),
                                    to: EnemyState::Stunned,
                                    cause: ::fsm_core::Cause::Event("Stun"),
                                },
                                me,
                                world,
                            );
                        }
                        ::core::result::Result::Ok(())
                    }
                }
            }
            Enemy::Walk(state) => {
                match event {
                    EnemyEvent::Hit(damage) => {
                        Enemy::alive_on_hit(damage, me, world);
                        ::core::result::Result::Ok(())
                    }
                    EnemyEvent::Stun(time) => {
                        let left = Enemy::active_on_stun(time, me, world);
                        let _ = ::fsm_core::__private::switch(
                            self,
                            |leaf| match leaf {
                                Enemy::Walk(old) => {
                                    (
                                        Enemy::Stunned(EnemyStunned {
                                            left,
                                            stunned_timer: ::fsm_core::__private::FieldTimer::Fresh,
                                            paused_by_stunned: ::core::option::Option::Some(EnemyStunnedPausedStates::Walk {
                                                goal: old.goal,
                                            }),
                                        }),
                                        (),
                                    )
                                }
                                _ => ::core::unreachable!(),
                            },
                        );
                        if let Enemy::Stunned(state) = self {
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Walk),
                                    to: EnemyState::Stunned,
                                    cause: ::fsm_core::Cause::Event("Stun"),
                                },
                                me,
                                world,
                            );
                        }
                        ::core::result::Result::Ok(())
                    }
                }
            }
            Enemy::Chase(_) => {
                match event {
                    EnemyEvent::Hit(damage) => {
                        Enemy::alive_on_hit(damage, me, world);
                        ::core::result::Result::Ok(())
                    }
                    EnemyEvent::Stun(time) => {
                        let left = Enemy::active_on_stun(time, me, world);
                        *self = Enemy::Stunned(EnemyStunned {
                            left,
                            stunned_timer: ::fsm_core::__private::FieldTimer::Fresh,
                            paused_by_stunned: ::core::option::Option::Some(EnemyStunnedPausedStates::Chase {}),
                        });
                        if let Enemy::Stunned(state) = self {
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Chase),
                                    to: EnemyState::Stunned,
                                    cause: ::fsm_core::Cause::Event("Stun"),
                                },
                                me,
                                world,
                            );
                        }
                        ::core::result::Result::Ok(())
                    }
                }
            }
            Enemy::Attack(state) => {
                match event {
                    EnemyEvent::Hit(damage) => {
                        Enemy::alive_on_hit(damage, me, world);
                        ::core::result::Result::Ok(())
                    }
                    EnemyEvent::Stun(time) => {
                        let left = Enemy::active_on_stun(time, me, world);
                        let _ = ::fsm_core::__private::switch(
                            self,
                            |leaf| match leaf {
                                Enemy::Attack(old) => {
                                    (
                                        Enemy::Stunned(EnemyStunned {
                                            left,
                                            stunned_timer: ::fsm_core::__private::FieldTimer::Fresh,
                                            paused_by_stunned: ::core::option::Option::Some(EnemyStunnedPausedStates::Attack {
                                                attack_timer: old.attack_timer,
                                            }),
                                        }),
                                        (),
                                    )
                                }
                                _ => ::core::unreachable!(),
                            },
                        );
                        if let Enemy::Stunned(state) = self {
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Attack),
                                    to: EnemyState::Stunned,
                                    cause: ::fsm_core::Cause::Event("Stun"),
                                },
                                me,
                                world,
                            );
                        }
                        ::core::result::Result::Ok(())
                    }
                }
            }
            Enemy::Stunned(state) => {
                match event {
                    EnemyEvent::Hit(damage) => {
                        Enemy::alive_on_hit(damage, me, world);
                        ::core::result::Result::Ok(())
                    }
                    EnemyEvent::Stun(time) => {
                        Enemy::stunned_on_stun(time, &mut state.left, me, world);
                        ::core::result::Result::Ok(())
                    }
                }
            }
            _ => ::core::result::Result::Err(event),
        }
    }
    #[inline(always)]
    fn fsm_update_in_rest(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Rest(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
        if !fired.contains(0) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(me, world) {
                fired.insert(0);
                *self = Enemy::Dead(EnemyDead {
                    dead_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_secs(1),
                    ),
                });
                if let Enemy::Dead(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Rest),
                            to: EnemyState::Dead,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if !fired.contains(1) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::patrol_when(
                me,
                world,
            ) {
                fired.insert(1);
                *self = Enemy::Chase(EnemyChase(()));
                updated.remove(1);
                Enemy::enemy_changed(
                    ::fsm_core::Change {
                        from: ::core::option::Option::Some(EnemyState::Rest),
                        to: EnemyState::Chase,
                        cause: ::fsm_core::Cause::When,
                    },
                    me,
                    world,
                );
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        frame.seek();
        frame.watch(4, state.rest_timer.wait());
        let passed = frame.advance();
        state.rest_timer.elapse(passed);
        if frame.is_due(4) {
            let goal = Enemy::rest_after(me, world);
            *self = Enemy::Walk(EnemyWalk { goal });
            if let Enemy::Walk(state) = self {
                updated.remove(0);
                Enemy::enemy_changed(
                    ::fsm_core::Change {
                        from: ::core::option::Option::Some(EnemyState::Rest),
                        to: EnemyState::Walk,
                        cause: ::fsm_core::Cause::After,
                    },
                    me,
                    world,
                );
            }
            ::core::hint::cold_path();
            self.fsm_resume(
                ::core::clone::Clone::clone(&frame),
                fired,
                ::core::mem::replace(
                    updated,
                    ::fsm_core::__private::Flags::<1>::empty(),
                ),
                me,
                world,
            );
            return;
        }
    }
    #[inline(always)]
    fn fsm_update_in_walk(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Walk(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
        if !fired.contains(0) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(me, world) {
                fired.insert(0);
                *self = Enemy::Dead(EnemyDead {
                    dead_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_secs(1),
                    ),
                });
                if let Enemy::Dead(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Walk),
                            to: EnemyState::Dead,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if !fired.contains(1) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::patrol_when(
                me,
                world,
            ) {
                fired.insert(1);
                *self = Enemy::Chase(EnemyChase(()));
                updated.remove(1);
                Enemy::enemy_changed(
                    ::fsm_core::Change {
                        from: ::core::option::Option::Some(EnemyState::Walk),
                        to: EnemyState::Chase,
                        cause: ::fsm_core::Cause::When,
                    },
                    me,
                    world,
                );
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if !fired.contains(2) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::walk_when(
                &mut state.goal,
                me,
                world,
            ) {
                fired.insert(2);
                *self = Enemy::Rest(EnemyRest {
                    rest_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_secs(2),
                    ),
                });
                if let Enemy::Rest(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Walk),
                            to: EnemyState::Rest,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if frame.runs_hooks() {
            if updated.insert(0) {
                Enemy::walk_update(
                    frame.share(::fsm_core::__private::Wait::NEVER),
                    &mut state.goal,
                    me,
                    world,
                );
            }
        }
    }
    #[inline(always)]
    fn fsm_update_in_chase(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Chase(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
        if !fired.contains(0) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(me, world) {
                fired.insert(0);
                *self = Enemy::Dead(EnemyDead {
                    dead_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_secs(1),
                    ),
                });
                if let Enemy::Dead(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Chase),
                            to: EnemyState::Dead,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if !fired.contains(3) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::chase_when(me, world) {
                fired.insert(3);
                *self = Enemy::Attack(EnemyAttack {
                    attack_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_millis(1200),
                    ),
                });
                if let Enemy::Attack(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Chase),
                            to: EnemyState::Attack,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::chase_when_2(
                me,
                world,
            ) {
                fired.insert(3);
                *self = Enemy::Rest(EnemyRest {
                    rest_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_secs(2),
                    ),
                });
                if let Enemy::Rest(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Chase),
                            to: EnemyState::Rest,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if frame.runs_hooks() {
            if updated.insert(1) {
                Enemy::chase_update(
                    frame.share(::fsm_core::__private::Wait::NEVER),
                    me,
                    world,
                );
            }
        }
    }
    #[inline(always)]
    fn fsm_update_in_attack(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Attack(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
        if !fired.contains(0) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(me, world) {
                fired.insert(0);
                *self = Enemy::Dead(EnemyDead {
                    dead_timer: ::fsm_core::__private::Timer::new(
                        ::core::time::Duration::from_secs(1),
                    ),
                });
                if let Enemy::Dead(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Attack),
                            to: EnemyState::Dead,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        if !fired.contains(4) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::attack_when(
                me,
                world,
            ) {
                fired.insert(4);
                *self = Enemy::Chase(EnemyChase(()));
                updated.remove(1);
                Enemy::enemy_changed(
                    ::fsm_core::Change {
                        from: ::core::option::Option::Some(EnemyState::Attack),
                        to: EnemyState::Chase,
                        cause: ::fsm_core::Cause::When,
                    },
                    me,
                    world,
                );
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        frame.seek();
        frame.watch(9, state.attack_timer.wait());
        let passed = frame.advance();
        state.attack_timer.elapse(passed);
        if frame.is_due(9) {
            Enemy::attack_every(me, world);
            state.attack_timer = ::fsm_core::__private::Timer::new(
                ::core::time::Duration::from_millis(1200),
            );
            ::core::hint::cold_path();
            self.fsm_resume(
                ::core::clone::Clone::clone(&frame),
                fired,
                ::core::mem::replace(
                    updated,
                    ::fsm_core::__private::Flags::<1>::empty(),
                ),
                me,
                world,
            );
            return;
        }
    }
    #[inline(always)]
    fn fsm_update_in_stunned(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Stunned(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
        state.stunned_timer.wake();
        if !fired.contains(0) {
            if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(me, world) {
                fired.insert(0);
                let _ = ::fsm_core::__private::switch(
                    self,
                    |leaf| match leaf {
                        Enemy::Stunned(old) => {
                            (
                                Enemy::Dead(EnemyDead {
                                    dead_timer: ::fsm_core::__private::Timer::new(
                                        ::core::time::Duration::from_secs(1),
                                    ),
                                }),
                                (old.paused_by_stunned, old.left),
                            )
                        }
                        _ => ::core::unreachable!(),
                    },
                );
                if let Enemy::Dead(state) = self {
                    Enemy::enemy_changed(
                        ::fsm_core::Change {
                            from: ::core::option::Option::Some(EnemyState::Stunned),
                            to: EnemyState::Dead,
                            cause: ::fsm_core::Cause::When,
                        },
                        me,
                        world,
                    );
                }
                ::core::hint::cold_path();
                self.fsm_resume(
                    ::core::clone::Clone::clone(&frame),
                    fired,
                    ::core::mem::replace(
                        updated,
                        ::fsm_core::__private::Flags::<1>::empty(),
                    ),
                    me,
                    world,
                );
                return;
            }
        }
        frame.seek();
        frame.watch(10, state.stunned_timer.wait(state.left));
        let passed = frame.advance();
        ::fsm_core::__private::count_down(&mut state.left, passed);
        if frame.is_due(10) {
            if state.paused_by_stunned.is_some() {
                let _ = ::fsm_core::__private::switch(
                    self,
                    |leaf| match leaf {
                        Enemy::Stunned(old) => {
                            match old.paused_by_stunned {
                                ::core::option::Option::Some(
                                    EnemyStunnedPausedStates::Rest { rest_timer },
                                ) => (Enemy::Rest(EnemyRest { rest_timer }), old.left),
                                ::core::option::Option::Some(
                                    EnemyStunnedPausedStates::Walk { goal },
                                ) => (Enemy::Walk(EnemyWalk { goal }), old.left),
                                ::core::option::Option::Some(
                                    EnemyStunnedPausedStates::Chase {},
                                ) => (Enemy::Chase(EnemyChase(())), old.left),
                                ::core::option::Option::Some(
                                    EnemyStunnedPausedStates::Attack { attack_timer },
                                ) => (Enemy::Attack(EnemyAttack { attack_timer }), old.left),
                                ::core::option::Option::None => ::core::unreachable!(),
                            }
                        }
                        _ => ::core::unreachable!(),
                    },
                );
                match self {
                    Enemy::Rest(state) => {
                        Enemy::enemy_changed(
                            ::fsm_core::Change {
                                from: ::core::option::Option::Some(EnemyState::Stunned),
                                to: EnemyState::Rest,
                                cause: ::fsm_core::Cause::After,
                            },
                            me,
                            world,
                        );
                    }
                    Enemy::Walk(state) => {
                        updated.remove(0);
                        Enemy::enemy_changed(
                            ::fsm_core::Change {
                                from: ::core::option::Option::Some(EnemyState::Stunned),
                                to: EnemyState::Walk,
                                cause: ::fsm_core::Cause::After,
                            },
                            me,
                            world,
                        );
                    }
                    Enemy::Chase(_) => {
                        updated.remove(1);
                        Enemy::enemy_changed(
                            ::fsm_core::Change {
                                from: ::core::option::Option::Some(EnemyState::Stunned),
                                to: EnemyState::Chase,
                                cause: ::fsm_core::Cause::After,
                            },
                            me,
                            world,
                        );
                    }
                    Enemy::Attack(state) => {
                        Enemy::enemy_changed(
                            ::fsm_core::Change {
                                from: ::core::option::Option::Some(EnemyState::Stunned),
                                to: EnemyState::Attack,
                                cause: ::fsm_core::Cause::After,
                            },
                            me,
                            world,
                        );
                    }
                    _ => {}
                }
            } else {
                state.stunned_timer = ::fsm_core::__private::FieldTimer::Fired;
            }
            ::core::hint::cold_path();
            self.fsm_resume(
                ::core::clone::Clone::clone(&frame),
                fired,
                ::core::mem::replace(
                    updated,
                    ::fsm_core::__private::Flags::<1>::empty(),
                ),
                me,
                world,
            );
            return;
        }
    }
    #[inline(always)]
    fn fsm_update_in_dead(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Dead(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
        frame.seek();
        frame.watch(12, state.dead_timer.wait());
        let passed = frame.advance();
        state.dead_timer.elapse(passed);
        if frame.is_due(12) {
            *self = Enemy::Gone(EnemyGone(()));
            Enemy::gone_enter(me, world);
            Enemy::enemy_changed(
                ::fsm_core::Change {
                    from: ::core::option::Option::Some(EnemyState::Dead),
                    to: EnemyState::Gone,
                    cause: ::fsm_core::Cause::After,
                },
                me,
                world,
            );
            ::core::hint::cold_path();
            self.fsm_resume(
                ::core::clone::Clone::clone(&frame),
                fired,
                ::core::mem::replace(
                    updated,
                    ::fsm_core::__private::Flags::<1>::empty(),
                ),
                me,
                world,
            );
            return;
        }
    }
    #[inline(always)]
    fn fsm_update_in_gone(
        &mut self,
        dt: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let Enemy::Gone(state) = self else { ::core::unreachable!() };
        let mut frame = ::fsm_core::__private::Frame::new(dt);
        let mut fired = ::fsm_core::__private::Flags::<1>::empty();
        let updated: &mut ::fsm_core::__private::Flags<1> = &mut ::fsm_core::__private::Flags::<
            1,
        >::empty();
    }
    #[inline(never)]
    fn fsm_resume(
        &mut self,
        mut frame: ::fsm_core::__private::Frame,
        mut fired: ::fsm_core::__private::Flags<1>,
        mut updated: ::fsm_core::__private::Flags<1>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let updated = &mut updated;
        loop {
            self.fsm_settle_on(
                ::core::mem::replace(
                    &mut fired,
                    ::fsm_core::__private::Flags::<1>::empty(),
                ),
                updated,
                me,
                world,
            );
            match self {
                Enemy::Rest(state) => {
                    frame.seek();
                    frame.watch(4, state.rest_timer.wait());
                    let passed = frame.advance();
                    state.rest_timer.elapse(passed);
                    if frame.is_due(4) {
                        let goal = Enemy::rest_after(me, world);
                        *self = Enemy::Walk(EnemyWalk { goal });
                        if let Enemy::Walk(state) = self {
                            updated.remove(0);
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Rest),
                                    to: EnemyState::Walk,
                                    cause: ::fsm_core::Cause::After,
                                },
                                me,
                                world,
                            );
                        }
                        continue;
                    }
                }
                Enemy::Walk(state) => {
                    if frame.runs_hooks() {
                        if updated.insert(0) {
                            Enemy::walk_update(
                                frame.share(::fsm_core::__private::Wait::NEVER),
                                &mut state.goal,
                                me,
                                world,
                            );
                        }
                    }
                }
                Enemy::Chase(_) => {
                    if frame.runs_hooks() {
                        if updated.insert(1) {
                            Enemy::chase_update(
                                frame.share(::fsm_core::__private::Wait::NEVER),
                                me,
                                world,
                            );
                        }
                    }
                }
                Enemy::Attack(state) => {
                    frame.seek();
                    frame.watch(9, state.attack_timer.wait());
                    let passed = frame.advance();
                    state.attack_timer.elapse(passed);
                    if frame.is_due(9) {
                        Enemy::attack_every(me, world);
                        state.attack_timer = ::fsm_core::__private::Timer::new(
                            ::core::time::Duration::from_millis(1200),
                        );
                        continue;
                    }
                }
                Enemy::Stunned(state) => {
                    frame.seek();
                    frame.watch(10, state.stunned_timer.wait(state.left));
                    let passed = frame.advance();
                    ::fsm_core::__private::count_down(&mut state.left, passed);
                    if frame.is_due(10) {
                        if state.paused_by_stunned.is_some() {
                            let _ = ::fsm_core::__private::switch(
                                self,
                                |leaf| match leaf {
                                    Enemy::Stunned(old) => {
                                        match old.paused_by_stunned {
                                            ::core::option::Option::Some(
                                                EnemyStunnedPausedStates::Rest { rest_timer },
                                            ) => (Enemy::Rest(EnemyRest { rest_timer }), old.left),
                                            ::core::option::Option::Some(
                                                EnemyStunnedPausedStates::Walk { goal },
                                            ) => (Enemy::Walk(EnemyWalk { goal }), old.left),
                                            ::core::option::Option::Some(
                                                EnemyStunnedPausedStates::Chase {},
                                            ) => (Enemy::Chase(EnemyChase(())), old.left),
                                            ::core::option::Option::Some(
                                                EnemyStunnedPausedStates::Attack { attack_timer },
                                            ) => (Enemy::Attack(EnemyAttack { attack_timer }), old.left),
                                            ::core::option::Option::None => ::core::unreachable!(),
                                        }
                                    }
                                    _ => ::core::unreachable!(),
                                },
                            );
                            match self {
                                Enemy::Rest(state) => {
                                    Enemy::enemy_changed(
                                        ::fsm_core::Change {
                                            from: ::core::option::Option::Some(EnemyState::Stunned),
                                            to: EnemyState::Rest,
                                            cause: ::fsm_core::Cause::After,
                                        },
                                        me,
                                        world,
                                    );
                                }
                                Enemy::Walk(state) => {
                                    updated.remove(0);
                                    Enemy::enemy_changed(
                                        ::fsm_core::Change {
                                            from: ::core::option::Option::Some(EnemyState::Stunned),
                                            to: EnemyState::Walk,
                                            cause: ::fsm_core::Cause::After,
                                        },
                                        me,
                                        world,
                                    );
                                }
                                Enemy::Chase(_) => {
                                    updated.remove(1);
                                    Enemy::enemy_changed(
                                        ::fsm_core::Change {
                                            from: ::core::option::Option::Some(EnemyState::Stunned),
                                            to: EnemyState::Chase,
                                            cause: ::fsm_core::Cause::After,
                                        },
                                        me,
                                        world,
                                    );
                                }
                                Enemy::Attack(state) => {
                                    Enemy::enemy_changed(
                                        ::fsm_core::Change {
                                            from: ::core::option::Option::Some(EnemyState::Stunned),
                                            to: EnemyState::Attack,
                                            cause: ::fsm_core::Cause::After,
                                        },
                                        me,
                                        world,
                                    );
                                }
                                _ => {}
                            }
                        } else {
                            state.stunned_timer = ::fsm_core::__private::FieldTimer::Fired;
                        }
                        continue;
                    }
                }
                Enemy::Dead(state) => {
                    frame.seek();
                    frame.watch(12, state.dead_timer.wait());
                    let passed = frame.advance();
                    state.dead_timer.elapse(passed);
                    if frame.is_due(12) {
                        *self = Enemy::Gone(EnemyGone(()));
                        Enemy::gone_enter(me, world);
                        Enemy::enemy_changed(
                            ::fsm_core::Change {
                                from: ::core::option::Option::Some(EnemyState::Dead),
                                to: EnemyState::Gone,
                                cause: ::fsm_core::Cause::After,
                            },
                            me,
                            world,
                        );
                        continue;
                    }
                }
                _ => {}
            }
            return;
        }
    }
    #[inline(always)]
    fn fsm_settle_on(
        &mut self,
        mut fired: ::fsm_core::__private::Flags<1>,
        updated: &mut ::fsm_core::__private::Flags<1>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        loop {
            match self {
                Enemy::Rest(state) => {
                    if !fired.contains(0) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(
                            me,
                            world,
                        ) {
                            fired.insert(0);
                            *self = Enemy::Dead(EnemyDead {
                                dead_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_secs(1),
                                ),
                            });
                            if let Enemy::Dead(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Rest),
                                        to: EnemyState::Dead,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                    if !fired.contains(1) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::patrol_when(
                            me,
                            world,
                        ) {
                            fired.insert(1);
                            *self = Enemy::Chase(EnemyChase(()));
                            updated.remove(1);
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Rest),
                                    to: EnemyState::Chase,
                                    cause: ::fsm_core::Cause::When,
                                },
                                me,
                                world,
                            );
                            continue;
                        }
                    }
                }
                Enemy::Walk(state) => {
                    if !fired.contains(0) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(
                            me,
                            world,
                        ) {
                            fired.insert(0);
                            *self = Enemy::Dead(EnemyDead {
                                dead_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_secs(1),
                                ),
                            });
                            if let Enemy::Dead(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Walk),
                                        to: EnemyState::Dead,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                    if !fired.contains(1) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::patrol_when(
                            me,
                            world,
                        ) {
                            fired.insert(1);
                            *self = Enemy::Chase(EnemyChase(()));
                            updated.remove(1);
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Walk),
                                    to: EnemyState::Chase,
                                    cause: ::fsm_core::Cause::When,
                                },
                                me,
                                world,
                            );
                            continue;
                        }
                    }
                    if !fired.contains(2) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::walk_when(
                            &mut state.goal,
                            me,
                            world,
                        ) {
                            fired.insert(2);
                            *self = Enemy::Rest(EnemyRest {
                                rest_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_secs(2),
                                ),
                            });
                            if let Enemy::Rest(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Walk),
                                        to: EnemyState::Rest,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                }
                Enemy::Chase(_) => {
                    if !fired.contains(0) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(
                            me,
                            world,
                        ) {
                            fired.insert(0);
                            *self = Enemy::Dead(EnemyDead {
                                dead_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_secs(1),
                                ),
                            });
                            if let Enemy::Dead(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Chase),
                                        to: EnemyState::Dead,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                    if !fired.contains(3) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::chase_when(
                            me,
                            world,
                        ) {
                            fired.insert(3);
                            *self = Enemy::Attack(EnemyAttack {
                                attack_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_millis(1200),
                                ),
                            });
                            if let Enemy::Attack(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Chase),
                                        to: EnemyState::Attack,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::chase_when_2(
                            me,
                            world,
                        ) {
                            fired.insert(3);
                            *self = Enemy::Rest(EnemyRest {
                                rest_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_secs(2),
                                ),
                            });
                            if let Enemy::Rest(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Chase),
                                        to: EnemyState::Rest,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                }
                Enemy::Attack(state) => {
                    if !fired.contains(0) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(
                            me,
                            world,
                        ) {
                            fired.insert(0);
                            *self = Enemy::Dead(EnemyDead {
                                dead_timer: ::fsm_core::__private::Timer::new(
                                    ::core::time::Duration::from_secs(1),
                                ),
                            });
                            if let Enemy::Dead(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Attack),
                                        to: EnemyState::Dead,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                    if !fired.contains(4) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::attack_when(
                            me,
                            world,
                        ) {
                            fired.insert(4);
                            *self = Enemy::Chase(EnemyChase(()));
                            updated.remove(1);
                            Enemy::enemy_changed(
                                ::fsm_core::Change {
                                    from: ::core::option::Option::Some(EnemyState::Attack),
                                    to: EnemyState::Chase,
                                    cause: ::fsm_core::Cause::When,
                                },
                                me,
                                world,
                            );
                            continue;
                        }
                    }
                }
                Enemy::Stunned(state) => {
                    if !fired.contains(0) {
                        if let ::fsm_core::__private::Arm::Taken(()) = Enemy::alive_when(
                            me,
                            world,
                        ) {
                            fired.insert(0);
                            let _ = ::fsm_core::__private::switch(
                                self,
                                |leaf| match leaf {
                                    Enemy::Stunned(old) => {
                                        (
                                            Enemy::Dead(EnemyDead {
                                                dead_timer: ::fsm_core::__private::Timer::new(
                                                    ::core::time::Duration::from_secs(1),
                                                ),
                                            }),
                                            (old.paused_by_stunned, old.left),
                                        )
                                    }
                                    _ => ::core::unreachable!(),
                                },
                            );
                            if let Enemy::Dead(state) = self {
                                Enemy::enemy_changed(
                                    ::fsm_core::Change {
                                        from: ::core::option::Option::Some(EnemyState::Stunned),
                                        to: EnemyState::Dead,
                                        cause: ::fsm_core::Cause::When,
                                    },
                                    me,
                                    world,
                                );
                            }
                            continue;
                        }
                    }
                }
                _ => {}
            }
            return;
        }
    }
    #[inline]
    fn fsm_settle(
        &mut self,
        updated: &mut ::fsm_core::__private::Flags<1>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        self.fsm_settle_on(
            ::fsm_core::__private::Flags::<1>::empty(),
            updated,
            me,
            world,
        )
    }
    #[inline]
    fn alive_on_hit(damage: u32, me: &mut Body, world: &mut impl World) {
        let _ = (&me, &world);
        { me.hp = me.hp.saturating_sub(damage) }
    }
    #[inline]
    fn alive_when(
        me: &mut Body,
        world: &mut impl World,
    ) -> ::fsm_core::__private::Arm<(), ()> {
        let _ = (&me, &world);
        if me.hp == 0 {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(())
        }
    }
    #[inline]
    fn active_on_stun(
        time: Duration,
        me: &mut Body,
        world: &mut impl World,
    ) -> Duration {
        let _ = (&me, &world);
        time
    }
    #[inline]
    fn patrol_when(
        me: &mut Body,
        world: &mut impl World,
    ) -> ::fsm_core::__private::Arm<(), ()> {
        let _ = (&me, &world);
        if me.distance(world.player()) <= me.sight {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(())
        }
    }
    #[inline]
    fn rest_after(me: &mut Body, world: &mut impl World) -> Vec2 {
        let _ = (&me, &world);
        world.point_near(me.pos)
    }
    #[inline]
    fn walk_when(
        goal: &mut Vec2,
        me: &mut Body,
        world: &mut impl World,
    ) -> ::fsm_core::__private::Arm<(), ()> {
        let _ = (&goal, &me, &world);
        if me.distance(*goal) < 0.1 {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(())
        }
    }
    #[inline]
    fn chase_when(
        me: &mut Body,
        world: &mut impl World,
    ) -> ::fsm_core::__private::Arm<(), ()> {
        let _ = (&me, &world);
        if me.distance(world.player()) <= me.reach {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(())
        }
    }
    #[inline]
    fn chase_when_2(
        me: &mut Body,
        world: &mut impl World,
    ) -> ::fsm_core::__private::Arm<(), ()> {
        let _ = (&me, &world);
        if me.distance(world.player()) > me.sight {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(())
        }
    }
    #[inline]
    fn attack_when(
        me: &mut Body,
        world: &mut impl World,
    ) -> ::fsm_core::__private::Arm<(), ()> {
        let _ = (&me, &world);
        if me.distance(world.player()) > me.reach {
            ::fsm_core::__private::Arm::Taken(())
        } else {
            ::fsm_core::__private::Arm::Passed(())
        }
    }
    #[inline]
    fn attack_every(me: &mut Body, world: &mut impl World) {
        let _ = (&me, &world);
        { world.fire(me.id) }
    }
    #[inline]
    fn stunned_on_stun(
        time: Duration,
        left: &mut Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let _ = (&left, &me, &world);
        { *left = left.saturating_add(time) }
    }
    #[inline]
    fn enemy_changed(
        argument: ::fsm_core::Change<EnemyState>,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let _ = (&me, &world);
        let change = argument;
        { world.animate(me.id, change) }
    }
    #[inline]
    fn walk_update(
        argument: ::core::time::Duration,
        goal: &mut Vec2,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let _ = (&goal, &me, &world);
        let dt = argument;
        { me.step_toward(*goal, dt) }
    }
    #[inline]
    fn chase_update(
        argument: ::core::time::Duration,
        me: &mut Body,
        world: &mut impl World,
    ) {
        let _ = (&me, &world);
        let dt = argument;
        { me.step_toward(world.player(), dt) }
    }
    #[inline]
    fn gone_enter(me: &mut Body, world: &mut impl World) {
        let _ = (&me, &world);
        { world.despawn(me.id) }
    }
}
/// The states of [`Enemy`], groups included.
#[derive(
    ::core::marker::Copy,
    ::core::cmp::PartialEq,
    ::core::cmp::Eq,
    ::core::cmp::PartialOrd,
    ::core::cmp::Ord,
    ::core::hash::Hash
)]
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
impl EnemyState {
    /// Every state, in the order of the declaration.
    pub const ALL: [Self; 10] = [
        Self::Alive,
        Self::Active,
        Self::Patrol,
        Self::Rest,
        Self::Walk,
        Self::Chase,
        Self::Attack,
        Self::Stunned,
        Self::Dead,
        Self::Gone,
    ];
    const FSM_NAMES: &'static [&'static str] = &[
        "Alive",
        "Active",
        "Patrol",
        "Rest",
        "Walk",
        "Chase",
        "Attack",
        "Stunned",
        "Dead",
        "Gone",
    ];
    /// The state's name, as it was declared.
    pub const fn name(self) -> &'static str {
        Self::FSM_NAMES[self as usize]
    }
    /// The state that this one is declared in.
    pub const fn parent(self) -> ::core::option::Option<Self> {
        match self {
            Self::Active | Self::Stunned => ::core::option::Option::Some(Self::Alive),
            Self::Patrol | Self::Chase | Self::Attack => {
                ::core::option::Option::Some(Self::Active)
            }
            Self::Rest | Self::Walk => ::core::option::Option::Some(Self::Patrol),
            _ => ::core::option::Option::None,
        }
    }
}
#[automatically_derived]
impl ::core::clone::Clone for EnemyState {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}
impl ::fsm_core::Named for EnemyState {
    fn name(&self) -> &'static str {
        Self::name(*self)
    }
}
impl ::core::fmt::Debug for EnemyState {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl ::core::fmt::Display for EnemyState {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.pad(Self::name(*self))
    }
}
impl ::core::str::FromStr for EnemyState {
    type Err = ::fsm_core::UnknownState;
    fn from_str(name: &str) -> ::core::result::Result<Self, ::fsm_core::UnknownState> {
        ::fsm_core::__private::parse_state(&Self::ALL, Self::FSM_NAMES, name)
    }
}
impl ::core::convert::From<EnemyRest> for Enemy {
    fn from(state: EnemyRest) -> Self {
        Enemy::Rest(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyRest {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Rest(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<EnemyWalk> for Enemy {
    fn from(state: EnemyWalk) -> Self {
        Enemy::Walk(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyWalk {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Walk(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<EnemyChase> for Enemy {
    fn from(state: EnemyChase) -> Self {
        Enemy::Chase(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyChase {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Chase(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<EnemyAttack> for Enemy {
    fn from(state: EnemyAttack) -> Self {
        Enemy::Attack(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyAttack {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Attack(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<EnemyStunned> for Enemy {
    fn from(state: EnemyStunned) -> Self {
        Enemy::Stunned(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyStunned {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Stunned(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<EnemyDead> for Enemy {
    fn from(state: EnemyDead) -> Self {
        Enemy::Dead(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyDead {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Dead(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
impl ::core::convert::From<EnemyGone> for Enemy {
    fn from(state: EnemyGone) -> Self {
        Enemy::Gone(state)
    }
}
impl ::core::convert::TryFrom<Enemy> for EnemyGone {
    type Error = Enemy;
    fn try_from(machine: Enemy) -> ::core::result::Result<Self, Enemy> {
        if let Enemy::Gone(state) = machine {
            ::core::result::Result::Ok(state)
        } else {
            ::core::result::Result::Err(machine)
        }
    }
}
