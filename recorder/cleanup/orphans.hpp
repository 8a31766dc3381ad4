// Processes that a child of ours has started and left, even in a session of their own.
#pragma once

namespace cairn {

// From now on they become children of this process, and are killed when it exits.
void adopt_orphans();
// Kills every child but those from before `adopt_orphans`. A signal handler may call it.
void kill_orphans();

}  // namespace cairn
