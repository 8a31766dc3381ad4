package cairn;

/** Stands for an action that the game has queued. It may be kept in the state. */
public final class Ticket {
    final long player;
    final String verb;
    boolean rejected;

    // Out of the hash, which must not change when a rejected action before this one is left out.
    final transient Object step;
    final transient int index;

    Ticket(Action action, Object step, int index) {
        this.player = action.player();
        this.verb = action.verb();
        this.step = step;
        this.index = index;
    }
}
