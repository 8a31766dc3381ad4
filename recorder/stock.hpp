// What everyone holds, how each tick changes that, and those changes as a log's loot.
#pragma once

#include "sim/core/events.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

namespace goods_event {
constexpr const char* opening = "goods_at_start";
constexpr const char* lost = "goods_lost";
constexpr const char* gained = "goods_gained";
constexpr const char* table_drop = "table_drop";
constexpr const char* entry =
    "ledger_entry";  // No loot: an author may add one without changing any.
constexpr std::array<std::string_view, 4> loot_kinds{opening, lost, gained, table_drop};
}  // namespace goods_event

// Equal for goods that are alike.
std::string likeness_of(const Goods& goods);
// Equal for one id, and empty for none.
std::string id_key(const Value& id);
// Nothing if it is negative or not whole. Throws MalformedGoods past 64 bits.
std::optional<std::uint64_t> sound_count(const Goods& goods);

// "player 7", and the other way. Such a holder is that player's own.
std::string holder_named_for(std::uint32_t player);
std::optional<std::uint32_t> player_named_by(std::string_view holder);

// All of one holder's goods that have one likeness and id.
struct Lot {
  Lot(std::string&& its_likeness, std::string&& its_id, std::uint64_t its_count, Goods&& its_goods)
      : likeness(std::move(its_likeness)),
        id(std::move(its_id)),
        count(its_count),
        goods(std::move(its_goods)) {}

  std::string likeness;
  std::string id;
  std::uint64_t count = 0;
  Goods goods;  // As they were listed, or the first of them.
  int listings = 1;
  std::uint64_t squares = 0;  // The sum of those of the listed counts.
  std::size_t contents = 0;   // How many goods were listed in them.
  Object all_labels{};        // If several were listed: those of each, which `goods` then lacks.
};

struct LotChange {
  std::string holder;
  Lot lot;  // Its count is that after the change.
  std::uint64_t before = 0;
};

// A lot's count is the same, but its stacks are others, or hold more or less.
struct Regrouping {
  std::string holder;
  Lot lot;
  int more_listings = 0;
};

class Stock {
 public:
  using Lots = std::vector<Lot>;

  // With `whole`, those who are not listed hold nothing. It takes time for the listed alone. Throws
  // MalformedGoods past a limit.
  void update(Holdings holdings, bool whole);

  // Makes its changes those since before that one's last update, which came just before its own.
  void reach_back(const Stock& earlier);

  // Of the last update, by holder, likeness and id.
  const std::vector<LotChange>& changes() const { return changes_; }
  const std::vector<Regrouping>& regroupings() const { return regroupings_; }
  // Goods whose count is not sound, or is past their limit.
  const std::optional<Holding>& unsound() const { return unsound_; }
  const std::string& doubled_id() const { return doubled_id_; }

  const std::map<std::string, Lots>& holders() const { return holders_; }
  bool holds(const std::string& id) const { return listings_.contains(id); }

  // The last changes as loot events; if they were the first, as an opening balance.
  std::vector<Event> changes_as_events(bool opening) const;

 private:
  Lots lots_of(Holding holding);
  void replace(const std::string& holder, Lots lots);

  std::map<std::string, Lots> holders_;
  std::map<std::string, int> listings_;  // By id.
  std::size_t lot_count_ = 0;
  std::vector<LotChange> changes_;
  std::vector<Regrouping> regroupings_;
  std::vector<std::string> more_listed_;
  std::optional<Holding> unsound_;
  std::string doubled_id_;
};

// One for each entry that names a table, with the kinds that it made.
std::vector<Event> table_drops(const std::vector<LedgerEntry>& ledger);

}  // namespace cairn
