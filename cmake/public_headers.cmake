# The headers that are installed. Whatever is listed here is promised for good.
set(public_headers
    harness/cairn.hpp harness/kit.hpp harness/child/child.hpp
    harness/kit/checker.hpp harness/kit/items.hpp harness/kit/loot_format.hpp
    harness/kit/loot_tables.hpp harness/kit/planner.hpp harness/kit/drawing.hpp
    sim/core/action.hpp sim/core/catalog.hpp sim/core/described_run.hpp sim/core/draws.hpp
    sim/core/error.hpp sim/core/events.hpp sim/core/faults.hpp sim/core/fields.hpp sim/core/game.hpp sim/core/goods.hpp
    sim/core/hash.hpp
    sim/core/names.hpp sim/core/node.hpp sim/core/pcg.hpp sim/core/problems.hpp sim/core/value.hpp)
