package cairn;

import java.util.function.Supplier;

/** Marks the edge of the game's process. At each call across it, cairn may fail, hold or restart. */
public final class Fallible {
    private Fallible() { }

    /**
     * The type is any interface, JDBC's Connection and DataSource among them. A failed call throws SQLException or
     * IOException if its method may, and otherwise UncheckedIOException.
     */
    public static <T> T wrap(Class<T> type, T store) {
        return wrap(type, store, null);
    }

    /** A failed call throws what the supplier gives. */
    public static <T> T wrap(Class<T> type, T store, Supplier<? extends Exception> error) {
        if (!type.isInterface()) {
            throw new IllegalArgumentException(type.getName() + " is no interface, and only those can be wrapped");
        }
        return type.cast(new Store(type, store, error, null).proxy);
    }
}
