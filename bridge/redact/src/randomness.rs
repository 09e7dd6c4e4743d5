//! Tells generated values from words and identifiers.

/// Has a stretch that no person would choose as a name: `9f8e7d6c` has, and `color-blue-500` and `Uint8Array` have not.
pub(super) fn is_generated(value: &str) -> bool {
    let mut runs = value.split(|letter: char| !letter.is_ascii_alphanumeric());
    is_one_opaque_word(value) && (runs.any(is_random_run) || has_random_case(value))
}

/// Like `hunter2`, and unlike a word, a number, a path or an expression.
pub(super) fn mixes_letters_and_digits(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_member = value.contains('.')
        && value
            .split('.')
            .all(|part| part.len() < 16 && part.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_'));
    has(u8::is_ascii_digit)
        && has(u8::is_ascii_alphabetic)
        && is_one_opaque_word(value)
        && !is_member
        && !value.starts_with(['/', '@', '#'])
}

/// A token that a developer wrote, such as `abc123` or `my-secret-token`. The numbers in identifiers are round.
pub(super) fn is_made_up(value: &str) -> bool {
    if !is_one_opaque_word(value) || !value.starts_with(|first: char| first.is_ascii_lowercase()) {
        return false;
    }
    let is_arbitrary = |number: u64| number > 100 && !number.is_multiple_of(5) && !number.is_power_of_two();
    let mut numbers = value.split(|letter: char| !letter.is_ascii_digit()).filter_map(|run| run.parse().ok());
    value.contains("secret") && value.len() >= 10 || mixes_letters_and_digits(value) && numbers.any(is_arbitrary)
}

/// A name in camel case has far fewer capitals than small letters.
fn has_random_case(value: &str) -> bool {
    let count = |test: fn(&u8) -> bool| value.bytes().filter(test).count();
    let (capitals, small) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let is_token_alphabet = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+/=".contains(&byte));
    value.len() >= 16 && is_token_alphabet && capitals * 2 > small && small >= 3
}

fn is_one_opaque_word(value: &str) -> bool {
    let is_path = value.starts_with(['/', '.', '~']) && value.contains('/') && value.contains(['.', '-', '_']);
    value.len() >= 6
        && value.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'(' | b'[' | b'{' | b'<'))
        && !is_path
        && !value.starts_with(['"', '\''])
        && !value.contains("://")
}

/// Splits letters and digits where a name would start a word, and counts the characters that are in no word.
fn is_random_run(run: &str) -> bool {
    if run.len() < 6 {
        return false;
    }
    let continues = |one: &u8, next: &u8| {
        one.is_ascii_digit() == next.is_ascii_digit() && !(one.is_ascii_lowercase() && next.is_ascii_uppercase())
    };
    let (mut pieces, mut numbers, mut noise) = (0, 0, 0);
    for piece in run.as_bytes().chunk_by(continues) {
        pieces += 1;
        numbers += usize::from(piece[0].is_ascii_digit());
        if !is_pronounceable(piece) {
            noise += piece.len();
        }
    }
    let is_mostly_noise = noise * 2 > run.len() && (pieces >= 3 || run.len() >= 10);
    let is_camel_case = run.bytes().any(|it| it.is_ascii_lowercase()) && run.bytes().any(|it| it.is_ascii_uppercase());
    let is_broken = if is_camel_case { noise * 3 > run.len() && pieces * 4 >= run.len() } else { numbers > 0 };
    let is_long_and_broken = run.len() >= 16 && is_broken;
    is_mostly_noise || is_long_and_broken || numbers >= 3 || noise >= 16
}

fn is_pronounceable(piece: &[u8]) -> bool {
    let (mut vowels, mut consonants_in_a_row) = (0, 0);
    for letter in piece {
        if matches!(letter.to_ascii_lowercase(), b'a' | b'e' | b'i' | b'o' | b'u' | b'y') {
            (vowels, consonants_in_a_row) = (vowels + 1, 0);
        } else {
            consonants_in_a_row += 1;
        }
        if consonants_in_a_row > 5 {
            return false;
        }
    }
    let rare = piece.iter().filter(|letter| b"jqxz".contains(letter)).count();
    // As in `XMLHttp`, capitals at the start may be an abbreviation. In a short piece they are chance.
    let is_odd_case =
        piece.len() < 6 && piece.get(1).is_some_and(u8::is_ascii_uppercase) && piece.iter().any(u8::is_ascii_lowercase);
    piece.len() >= 3 && vowels * 6 >= piece.len() && rare < 2 && !is_odd_case
}

#[cfg(test)]
mod tests {
    use super::is_generated;

    #[test]
    fn all_but_a_few_random_tokens_count_as_generated() {
        let base62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_".as_bytes();
        let mut state = 1_u64;
        let mut next = |size: u64| {
            state = state * 48_271 % 2_147_483_647;
            char::from(base62[(state % size) as usize])
        };
        for (size, length) in [(16, 16), (16, 32), (36, 20), (36, 32), (62, 16), (62, 24), (64, 21), (64, 43)] {
            let tokens = (0..2000).map(|_| String::from_iter((0..length).map(|_| next(size))));
            let missed = Vec::from_iter(tokens.filter(|token| !is_generated(token)));
            assert!(
                missed.len() <= 20,
                "{length} of {size} characters: {} missed, such as {}",
                missed.len(),
                missed[0]
            );
        }
    }

    #[test]
    fn identifiers_do_not() {
        for name in [
            "color-charts-red-1000",
            "Uint8ClampedArray",
            "utf8ToBase64String",
            "XMLHttpRequestUpload",
            "getElementsByTagNameNS",
            "WebGL2RenderingContext",
            "punctuation.definition.string.begin.js",
            "text-2xl",
            "sha256",
            "strengths",
        ] {
            assert!(!is_generated(name), "{name}");
        }
    }
}
