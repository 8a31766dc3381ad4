#include "harness/goods/economy.hpp"

#include "sim/core/find.hpp"

namespace cairn {
namespace {

// So many timers may fire in one tick.
constexpr Total most_times_in_a_tick = 64;

bool applies(const FlowRule& rule, const Flow& flow) {
  return std::ranges::includes(flow.verbs, rule.verbs);
}

// Whether the flow has some one multiple of all that the exchange names.
bool has_a_multiple_of(const FlowRule& rule, const Flow& flow) {
  std::int64_t least = 1;
  std::int64_t most = Term::unbounded;
  for (const auto& [terms, amounts] :
       {std::pair(&rule.spent, &flow.spent), {&rule.made, &flow.made}}) {
    if (amounts->empty()) return false;
    for (const Term& term : terms->list) {
      if (!amounts->contains(term.kind)) return false;
      least = std::max(least, 1 + (amounts->at(term.kind) - 1) / term.most);
      if (term.least > 0) most = std::min(most, amounts->at(term.kind) / term.least);
    }
  }
  return least <= most;
}

// Among other actions, what one made another may have spent, and neither then shows.
bool may_be_part_of(const FlowRule& rule, const Flow& flow, std::span<const FlowRule> rules) {
  const auto shows = [&](const Terms& terms, const Amounts& amounts, Terms FlowRule::*opposite) {
    return std::ranges::all_of(terms.list, [&](const Term& term) {
      return amounts.contains(term.kind) || std::ranges::any_of(rules, [&](const FlowRule& other) {
               return &other != &rule && applies(other, flow) && (other.*opposite).has(term.kind);
             });
    });
  };
  return shows(rule.spent, flow.spent, &FlowRule::made) &&
         shows(rule.made, flow.made, &FlowRule::spent);
}

bool allow(std::span<const FlowRule* const> rules, const Flow& flow, Terms FlowRule::*side,
           const std::string& kind, std::int64_t amount) {
  const bool is_alone = flow.verbs.size() < 2;
  Total least = is_alone ? Term::unbounded : 0;
  Total most = 0;
  for (const FlowRule* rule : rules) {
    const Terms& terms = rule->*side;
    // What is handed over is not drawn from a table, nor thrown away.
    if (!terms.has(kind) || (terms.is_anything && is_alone && contains(flow.moved, kind))) continue;
    if (terms.is_anything || rule->is_an_exchange()) return true;
    const Term& term = *find_by(terms.list, &Term::kind, kind);
    least = std::min<Total>(least, term.least);
    most += term.most * (rule->verbs.empty() ? most_times_in_a_tick
                                             : std::ranges::count(flow.verbs, rule->verbs.front()));
  }
  return least <= amount && amount <= most;
}

}  // namespace

bool Terms::has(const std::string& kind) const {
  return is_anything || find_by(list, &Term::kind, kind) != nullptr;
}

FlowRule FlowRule::just_for(const Flow& flow) {
  FlowRule rule{flow.verbs};
  for (const auto& [kind, amount] : flow.spent) rule.spent.list.push_back({kind, amount, amount});
  for (const auto& [kind, amount] : flow.made) rule.made.list.push_back({kind, amount, amount});
  return rule;
}

bool FlowRules::admits(const Flow& flow) const {
  std::vector<const FlowRule*> in_force;
  for (const FlowRule& rule : rules) {
    if (applies(rule, flow) && (!rule.is_an_exchange() || has_a_multiple_of(rule, flow) ||
                                (flow.verbs.size() > 1 && may_be_part_of(rule, flow, rules))))
      in_force.push_back(&rule);
  }
  const auto allows = [&](const Amounts& amounts, Terms FlowRule::*side) {
    return std::ranges::all_of(amounts, [&](const auto& each) {
      return allow(in_force, flow, side, each.first, each.second);
    });
  };
  return allows(flow.spent, &FlowRule::spent) && allows(flow.made, &FlowRule::made);
}

// What several causes bring about in one tick is no exchange either.
bool FlowRules::varies(const Flow& flow) const {
  if (flow.verbs.size() != 1) return true;
  return !is_open() && std::ranges::none_of(rules, [&](const FlowRule& rule) {
    return rule.is_an_exchange() && !rule.varies && !rule.verbs.empty() && applies(rule, flow) &&
           FlowRules{{rule}, path}.admits(flow);
  });
}

Kit with_economy(Kit kit, FlowRules economy) {
  kit.economy = std::make_shared<const FlowRules>(std::move(economy));
  return kit;
}

Bookkeeping bookkeeping_of(const LoadedGame& game) {
  Bookkeeping books = game.rules().bookkeeping();
  books.ledger = books.ledger || (books.holdings && game.kit().economy);
  return books;
}

const Stock* keep_books(Session& session, const LoadedGame& game,
                        std::function<void(Flow, bool)> hear) {
  const Stock* stock = session.keep_stock();
  if (stock == nullptr || !game.kit().economy) return stock;
  session.watch([&session, &game, stock, hear = std::move(hear)](const Step& step) {
    if (stock->changes().empty()) return;
    const FlowRules& economy = *game.kit().economy;
    LedgerEntry entry = unexplained_in(step.events.ledger(), *stock);
    // What a fault brings about is no flow of the game's.
    if (session.is_upset()) return session.driver().edit_events().enter(std::move(entry));
    Flow flow = flow_of(entry, step, *stock, game.info());
    const bool is_admitted = economy.admits(flow);
    entry.varies = flow.is_an_exchange() && economy.varies(flow);
    if (flow.changes_totals() && (is_admitted || economy.is_open()))
      session.driver().edit_events().enter(std::move(entry));
    if (hear) hear(std::move(flow), is_admitted);
  });
  return stock;
}

}  // namespace cairn
