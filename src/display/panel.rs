//! Draws boxes that fit the screen.

use unicode_width::UnicodeWidthStr;

use super::words;

const NARROWEST: usize = 24;
const USUAL: usize = 48;
const WIDEST: usize = 72;
/// The border and a space, on both sides.
const EDGES: usize = 4;

pub const DOUBLE: [char; 6] = ['╔', '╗', '╚', '╝', '═', '║'];
pub const SINGLE: [char; 6] = ['┌', '┐', '└', '┘', '─', '│'];

/// The room that there is to draw in.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub columns: usize,
    /// The reader is in a chat, and steers with words, not with commands.
    pub chat: bool,
    /// Phrases are not read, so only a slash command will do.
    pub commands_only: bool,
}

/// A box that is being filled.
pub struct Panel {
    room: usize,
    rows: Vec<String>,
}

impl Panel {
    pub fn new(screen: Screen, title: &str) -> Self {
        let mut panel = Self { room: screen.columns.clamp(NARROWEST, WIDEST) - EDGES, rows: Vec::new() };
        panel.add(title, 2);
        panel
    }

    /// Adds text, wrapped, on at most `most` rows.
    pub fn add(&mut self, text: &str, most: usize) {
        let text = words::line(text, self.room * most);
        let rows = words::wrap(&text, self.room, "  ");
        for (number, row) in (1..).zip(&rows).take(most) {
            let mut row = row.to_string();
            // A joined emoji is narrower or wider than its parts, which the wrapping cannot know.
            if row.width() > self.room || number == most && rows.len() > most {
                while row.width() >= self.room {
                    row.pop();
                }
                row.push('…');
            }
            self.rows.push(row);
        }
    }

    pub fn draw(&self, [top_left, top_right, bottom_left, bottom_right, across, down]: [char; 6]) -> String {
        let inner = self.rows.iter().map(|row| row.width()).fold((USUAL - EDGES).min(self.room), usize::max);
        let rule = across.to_string().repeat(inner + 2);
        let rows: String = self
            .rows
            .iter()
            .map(|row| format!("{down} {row}{} {down}\n", " ".repeat(inner - row.width())))
            .collect();
        format!("{top_left}{rule}{top_right}\n{rows}{bottom_left}{rule}{bottom_right}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_box_is_square_and_fits(text in "([a-z ]{1,9}|日本|🔄|❤\u{fe0f}|e\u{301}|\u{1b}\\[2J|\n|\t){0,80}", columns in NARROWEST..200) {
            let mut panel = Panel::new(Screen { columns, chat: true, commands_only: false }, "🔄 Title");
            panel.add(&text, 3);
            let drawn = panel.draw(DOUBLE);
            let widths: Vec<_> = drawn.lines().map(UnicodeWidthStr::width).collect();
            prop_assert!(widths.iter().all(|&width| width == widths[0] && width <= columns.min(WIDEST)), "{drawn}");
            prop_assert!(widths.len() <= 6 && !drawn.contains('\x1b'), "{drawn}");
        }
    }
}
