// What `cmake --install` gives a user.
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Installed : public CommandTest {
 protected:
  Installed() { must(R"sh(cmake --install "$(dirname "$(command -v cairn)")" --prefix usr)sh"); }
};

TEST_F(Installed, IsAManualWithoutDeadLinksAManualPageAndCompletions) {
  EXPECT_EQ(
      must(R"sh(cd usr/share/doc/cairn && grep -roP --include='*.md' '\]\(\K[\w./-]+(?=[#)])' . |
                      while IFS=: read -r page link; do test -e "${page%/*}/$link" || echo "$page: $link"; done)sh")
          .out,
      "");
  EXPECT_THAT(read("usr/share/man/man1/cairn.1"),
              AllOf(HasSubstr(".SS cairn seeds"), HasSubstr(R"(\-\-shrink\-time)")));
  const auto completed = [&](const std::string& words) {
    return must("source usr/share/bash-completion/completions/cairn; COMP_WORDS=(cairn " + words +
                R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                   _cairn cairn "${COMP_WORDS[-1]}"; echo "${COMPREPLY[*]}")")
        .out;
  };
  EXPECT_EQ(completed("re"), "record replay\n");
  EXPECT_EQ(completed("record --o"), "--output\n");
}

}  // namespace
}  // namespace cairn::test
