fn uses_hp(code: &str) -> bool {
    super::uses(&code.parse().unwrap()).contains("hp")
}

#[test]
fn these_use_the_name() {
    for code in [
        "*hp + 1",
        "r#hp.max(1)",
        "0..hp",
        "Body { hp }",
        "Body { max: hp, ..base }",
        "Body { ..hp }",
        "a || hp",
        "a | hp | b",
        "a < hp && b > c",
        "1 << hp >> 2",
        "hp != (1)",
        "x as u8 + hp",
        "f(|hp| hp, hp)",
        "{ let hp = hp + 1; hp }",
        "{ { let hp = 1; } hp }",
        "{ let Some(hp) = x else { return hp }; 1 }",
        "{ let Body { hp: other } = x; hp }",
        "if let Some(hp) = x { hp } else { hp }",
        "if let Some(hp) = hp { 1 } else { 2 }",
        "if !(hp) { 1 } else { 2 }",
        "{ for hp in 0..hp {} }",
        "match x { Some(hp) => hp, None => hp }",
        "match x { Some(hp) => { hp } None => hp }",
        "match x { Some(hp) => if a { 1 } else { 2 } None => hp }",
        "match x { _ if hp => 1 }",
        "matches!(x, Some(y) if y > hp)",
        "vec![0; hp]",
        "format!(\"{hp}\")",
        "std::format!(r\"{{{hp:?}}}\")",
        "format!(\"{:0hp$}\", 1)",
        "format!(\"{:>1.hp$}\", 1.0)",
        "format!(\"{x}\", x = hp)",
        "write!(out, \"{hp}\")",
    ] {
        assert!(uses_hp(code), "{code}");
    }
}

#[test]
fn these_only_spell_it() {
    for code in [
        "CFG.hp",
        "cfg().hp()?.hp",
        "hp::MAX + stats::hp + <hp>::new() + f::<hp, hp>() + x as hp",
        "Body { hp: 1 }",
        "hp!(1) + stringify!(hp).len()",
        "String::from(\"{hp} hp\")",
        "vec![\"{hp}\"]",
        "format!(\"hp {{hp}} {}\", \"{hp}\")",
        "format!(\"{hp}\", hp = 1)",
        "{ assert_eq!(text, \"{hp}\"); 1 }",
        "'hp: loop { break 'hp 1 }",
        "list.map(|hp| hp + 1)",
        "list.fold(0, move |sum: Map<u8, u8>, &(hp, _)| -> u8 { sum + hp })",
        "{ let mut hp: u8 = 1; hp += 1; format!(\"{hp}\") }",
        "{ let Body { max: hp @ 1..=2, .. } = x else { panic!() }; hp }",
        "if let Some(hp) = x && hp > 1 { hp } else { 0 }",
        "{ for hp in list { f(hp) } }",
        "match x { A => {} Body { hp } if hp > 1 => hp, _ => 0 }",
        "matches!(x, Some(hp) if hp > 1)",
        "{ #[cfg(hp)] f(); hp(); fn hp(hp: u8) -> u8 { hp } }",
    ] {
        assert!(!uses_hp(code), "{code}");
    }
}
