#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/conform/conformance.hpp"
#include "harness/fuzz/set_aside.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

namespace {

void print_offers(std::string_view heading, const std::vector<Offer>& offers) {
  Lines lines;
  for (const auto& [name, unlocks] : offers) lines.push_back({name, unlocks});
  if (!lines.empty()) print(fmt::format("{}\n{}", heading, to_text(lines)));
}

void print_conformance(const Conformance& report, bool lists_checks) {
  for (const AdapterFault& fault : report.faults) {
    print_line(fault.check + ": failed", Colour::red);
    Lines lines{{"request", fault.request}, {"reply", fault.reply.empty() ? "none" : fault.reply}};
    add_paragraph(lines, "fault", "", fault.detail);
    lines.push_back({"remedy", fault.remedy});
    print(to_text(lines));
  }
  if (report.faults.empty())
    print_line(report.game + (report.untested ? ": not tested" : ": conforms"));
  if (!report.left_out.empty())
    print(to_text(Lines{{"left out", join(report.left_out, ", ") + ", after a crash"}}));
  print(to_text(to_lines(report.checks, {}, check_detail(lists_checks, !report.faults.empty()))));
  print_offers("what it offers, and gets for that:", report.offered);
  print_offers("what it could offer, and would get:", report.could_offer);
}

}  // namespace

Exit conform(Flags& flags, const Kits& kits) {
  RunChoice choice;
  bool lists_checks = false;
  bool json = false;
  std::string known_folder;
  declare_pack(flags, choice);
  declare_known(flags, known_folder);
  GamesOptions options(flags, kits);
  declare_check_list(flags, lists_checks);
  declare_json(flags, json);
  flags.parse();

  Games& games = options.games();
  if (!games.launch().is_given()) fail("--exec or --listen is required");
  const auto known = [&](const std::string& game) {
    return causes_of(read_set_aside(known_or_default(known_folder), game, games));
  };
  const Conformance report = check_conformance(
      games.launch(), choice.game,
      choice.data.empty() ? std::nullopt : std::optional(read_pack_folder(choice.data, {})),
      games.workers(), known);
  const Exit exit = !report.faults.empty() ? Exit::finding
                    : report.untested      ? Exit::cannot
                                           : Exit::ok;
  Value document = to_value(report);
  document.set("exit_code", exit);
  json ? print_json(document) : print_conformance(report, lists_checks);
  return exit;
}

}  // namespace cairn::cli
