#include "games/cave/play/screen.hpp"

#include <algorithm>

#define NCURSES_NOMACROS
#include <curses.h>

#include <clocale>

#include "harness/kit/items.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {
namespace {

// The first five are the rarities.
enum class Ink : short { plain, green, blue, magenta, yellow, red, cyan };

constexpr int panel_columns = 32;
constexpr int footer_rows = 5;

void put(int row, int column, std::string_view text, Ink ink = Ink::plain,
         attr_t style = A_NORMAL) {
  if (column >= COLS) return;
  wattr_set(stdscr, style, static_cast<short>(ink), nullptr);
  const auto room = static_cast<std::size_t>(COLS - column);
  mvwaddstr(stdscr, row, column,
            (text.size() > room ? abridge(printable(text), std::max<std::size_t>(room, 3) - 3)
                                : printable(text))
                .c_str());
}

std::string name_and_count(const Item& item) {
  return item.quantity > 1 ? fmt::format("{} x{}", item.name, item.quantity) : item.name;
}

std::string bar(int part, int whole, int width) {
  const auto filled = static_cast<std::size_t>(
      std::clamp<std::int64_t>(std::int64_t{part} * width / std::max(whole, 1), 0, width));
  return '[' + std::string(filled, '#') +
         std::string(static_cast<std::size_t>(width) - filled, '-') + ']';
}

void draw_status(const Sight& sight) {
  const Self& self = sight.self;
  const bool low = self.health < self.abilities.max_health / 3;
  put(0, 0,
      fmt::format("{} {}/{}", bar(self.health, self.abilities.max_health, 16), self.health,
                  self.abilities.max_health),
      low ? Ink::red : Ink::green, A_BOLD);
  const Tick seconds = sight.ticks_left / ticks_per_second;
  put(0, 29,
      fmt::format("player {}  damage {}  armor {}  {}:{:02} left", static_cast<int>(self.player),
                  self.abilities.damage, self.abilities.armor, seconds / 60, seconds % 60));
}

// Two columns to a tile, around the player.
void draw_map(const Sight& sight) {
  const Grid grid(sight.map);
  const int columns = std::min((COLS - panel_columns) / 2, grid.width());
  const int rows = std::min(LINES - footer_rows - 1, grid.height());
  const Tile self = tile_of(sight.self.position);
  const Tile corner{std::max(std::min(self.column - columns / 2, grid.width() - columns), 0),
                    std::max(std::min(self.row - rows / 2, grid.height() - rows), 0)};
  const auto mark = [&](Point at, std::string_view glyph, Ink ink, attr_t style) {
    const int column = at.x / (tile_size / 2) - 2 * corner.column;
    const int row = at.y / tile_size - corner.row;
    if (column >= 0 && column < 2 * columns && row >= 0 && row < rows)
      put(row + 1, column, glyph, ink, style);
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Tile tile{corner.column + column, corner.row + row};
      put(row + 1, 2 * column,
          grid.is_wall(tile)   ? "##"
          : grid.is_exit(tile) ? ">>"
                               : " .",
          grid.is_exit(tile) ? Ink::green : Ink::plain, grid.is_exit(tile) ? A_BOLD : A_DIM);
    }
  }
  for (const PileMark& pile : sight.marks)
    mark(pile.position,
         pile.empty   ? "_"
         : pile.chest ? "$"
                      : "*",
         Ink::yellow, pile.empty ? A_DIM : A_BOLD);
  for (const Body& other : sight.players) mark(other.position, "@", Ink::cyan, A_NORMAL);
  for (const Body& enemy : sight.enemies) mark(enemy.position, enemy.glyph, Ink::red, A_BOLD);
  mark(sight.self.position, "@", Ink::plain, A_BOLD | A_REVERSE);
}

void draw_belongings(const Sight& sight, std::size_t selected) {
  const int column = std::max(std::min(COLS - panel_columns, 2 * Grid(sight.map).width()) + 2, 0);
  const auto rows = static_cast<std::size_t>(std::max(LINES - footer_rows - 2, 1));
  const std::vector<Belonging> all = belongings(sight);
  put(1, column, fmt::format("Worn (+) and bag {}/{}", sight.bag.size(), bag_slots), Ink::plain,
      A_UNDERLINE);
  int row = 2;
  for (std::size_t i = selected / rows * rows;
       i < std::min(all.size(), (selected / rows + 1) * rows); ++i) {
    put(row++, column, (all[i].worn_on ? "+ " : "  ") + name_and_count(*all[i].item),
        static_cast<Ink>(all[i].item->rarity), i == selected ? A_REVERSE : A_NORMAL);
  }
  if (selected >= all.size()) return;
  const Item& item = *all[selected].item;
  put(LINES - footer_rows, 0,
      fmt::format("{}, level {}: {}", name_of(item.rarity), item.item_level,
                  describe_rolls(to_value(item))),
      static_cast<Ink>(item.rarity));
}

void draw_footer(const Sight& sight, bool fights_back) {
  std::vector<std::string> near;
  for (const OpenPile& pile : sight.piles) {
    for (const Item& item : pile.items) near.push_back(name_and_count(item));
  }
  if (sight.self.exit_ticks > 0) {
    put(LINES - 3, 0,
        "Extracting " + bar(sight.self.exit_ticks, sight.self.abilities.extract_ticks, 30),
        Ink::green, A_BOLD);
  } else {
    put(LINES - 3, 0,
        near.empty() ? "Loot the chests ($), then stand on the exit (>>) to keep what you carry."
                     : "e takes: " + join(near, ", "),
        Ink::yellow, near.empty() ? A_DIM : A_BOLD);
  }
  put(LINES - 2, 0,
      fmt::format("arrows/wasd walk  e take  space hit  v hit a player  f fight back: {}",
                  fights_back ? "on" : "off"));
  put(LINES - 1, 0, "j/k choose an item  u use, wear or take off  x drop  q quit, losing all");
}

}  // namespace

Screen::Screen() {
  std::setlocale(LC_CTYPE, "");
  if (newterm(nullptr, stdout, stdin) == nullptr) fail("this terminal is unknown: set TERM");
  raw();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  const char* const no_colour = std::getenv("NO_COLOR");
  if ((no_colour != nullptr && *no_colour != '\0') || start_color() != OK) return;
  use_default_colors();
  short pair = 0;
  for (const short colour : std::array<short, 6>{COLOR_GREEN, COLOR_BLUE, COLOR_MAGENTA,
                                                 COLOR_YELLOW, COLOR_RED, COLOR_CYAN})
    init_pair(++pair, colour, -1);
}

Screen::~Screen() { endwin(); }

void Screen::draw(const Sight& sight, const Controls& controls) {
  werase(stdscr);
  draw_status(sight);
  draw_map(sight);
  draw_belongings(sight, controls.selected());
  draw_footer(sight, controls.fights_back());
  wrefresh(stdscr);
}

std::optional<char> Screen::next_key() {
  constexpr int control_c = 3;
  static const std::map<int, char> synonyms{{KEY_UP, 'w'},    {KEY_LEFT, 'a'}, {KEY_DOWN, 's'},
                                            {KEY_RIGHT, 'd'}, {'\t', 'j'},     {'\n', 'u'},
                                            {control_c, 'q'}};
  const int key = wgetch(stdscr);
  if (key == ERR) return std::nullopt;
  if (synonyms.contains(key)) return synonyms.at(key);
  return key < 128 ? static_cast<char>(std::tolower(key)) : '\0';
}

}  // namespace cairn::cave
