//! What the machines act on.

pub struct Body {
    pub hp: u32,
    pub max_hp: u32,
    pub ammo: u8,
    pub sees_foe: bool,
    pub deeds: Deeds,
}

/// What a fighter has done since the game last looked.
#[derive(Default)]
pub struct Deeds {
    pub damage: u32,
    pub sounds: Vec<&'static str>,
}

impl Body {
    pub fn new(hp: u32, ammo: u8) -> Self {
        Self { hp, max_hp: hp, ammo, sees_foe: false, deeds: Deeds::default() }
    }

    pub fn health_percent(&self) -> u32 {
        self.hp * 100 / self.max_hp
    }
}

impl Deeds {
    pub fn strike(&mut self, sound: &'static str, damage: u32) {
        self.sounds.push(sound);
        self.damage += damage;
    }
}
