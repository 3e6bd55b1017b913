//! Text from outside: reading it from a file, and making it safe and short.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Decodes text in the encoding that a browser would take it to have.
pub fn decode(bytes: &[u8]) -> String {
    decode_with_encoding(bytes).0
}

pub fn decode_with_encoding(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    // The detector needs no input to answer UTF-8, and is slow on all but ASCII.
    detector.feed(if str::from_utf8(bytes).is_ok() { &[] } else { bytes }, true);
    let (text, encoding, _) = detector.guess(None, chardetng::Utf8Detection::Allow).decode(bytes);
    (text.into_owned(), encoding)
}

/// The text of a file; see [`read_bytes`].
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    read_bytes(path, limit).map(|bytes| decode(&bytes))
}

/// Reads a regular file of at most `limit` bytes. A pipe or a device is refused, since it could hang a hook.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let meta = path.metadata()?;
    if !meta.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if meta.len() > limit {
        let cause = format!("larger than the limit of {}", size(limit));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    let mut bytes = Vec::with_capacity(meta.len() as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Controls, and the marks that reorder a line or break it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The text with each character that a terminal would act on spelled out. Line breaks and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match !is_unsafe(c) || matches!(c, '\n' | '\t') || text[at..].starts_with("\r\n") {
            true => shown.push(c),
            false => shown.extend(c.escape_unicode()),
        }
    }
    shown
}

/// The text on one safe line of at most `columns`.
pub fn line(text: &str, columns: usize) -> String {
    // Marks take no room, so the bytes are bounded too.
    let opening = &text[..text.floor_char_boundary(columns.saturating_mul(16))];
    let joined = visible(&opening.split_whitespace().collect::<Vec<_>>().join(" "));
    if joined.width() <= columns && opening.len() == text.len() {
        return joined;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < columns
    };
    joined.chars().take_while(fits).collect::<String>().trim_end().to_owned() + "…"
}

/// True or false, in any of the ways that people write them in YAML.
pub fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// A limit in bytes, as people say it.
pub fn size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", bytes >> 20),
    }
}

/// A path as people write it, with `~` for the home folder.
pub fn path(path: &Path) -> String {
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    let short = home.and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    short.as_deref().unwrap_or(path).display().to_string()
}

/// A span of time, in its two largest units.
pub fn time(seconds: u64) -> String {
    let pair = |big, unit, small, lesser| {
        if small == 0 { format!("{big}{unit}") } else { format!("{big}{unit} {small}{lesser}") }
    };
    match seconds {
        ..60 => format!("{seconds}s"),
        60..3600 => pair(seconds / 60, "m", seconds % 60, "s"),
        _ => pair(seconds / 3600, "h", seconds % 3600 / 60, "m"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_the_same() {
        let text = "a: café";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let forms = [
            text.as_bytes().to_vec(),
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            b"a: caf\xE9".to_vec(),
        ];
        for bytes in forms {
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn older_encodings_open() {
        for (encoding, text) in [
            (encoding_rs::SHIFT_JIS, "すべてのテストが通るまで続けてください。"),
            (encoding_rs::GBK, "请继续修改代码，直到所有的测试都通过为止。"),
            (encoding_rs::WINDOWS_1251, "Продолжай, пока не пройдут все тесты."),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn a_time_has_at_most_two_units() {
        assert_eq!([59, 60, 90, 3725].map(time), ["59s", "1m", "1m 30s", "1h 2m"]);
    }

    #[test]
    fn a_large_file_and_a_folder_are_refused_by_name() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("big");
        std::fs::write(&path, [b'x'; 2049]).unwrap();
        assert_eq!(read(&path, 2048).unwrap_err().to_string(), "larger than the limit of 2 KiB");
        assert_eq!(read(dir.path(), 2048).unwrap_err().to_string(), "not a regular file");
    }
}
