package cairn;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Asks PostgreSQL who waits for a lock. It connects anew, since a query would disturb the game's transactions.
 * While it cannot, it knows of no waiting.
 */
final class Postgres {
    private final Map<String, CompletableFuture<Connection>> probes = new HashMap<>();

    synchronized boolean isBlocked(Database database) {
        Connection probe = probes.computeIfAbsent(database.url(),
            url -> CompletableFuture.supplyAsync(() -> connect(database))).getNow(null);
        if (probe == null) {
            return false;
        }
        try (var query = probe.prepareStatement("select cardinality(pg_blocking_pids(?)) > 0")) {
            query.setInt(1, database.process());
            try (var row = query.executeQuery()) {
                return row.next() && row.getBoolean(1);
            }
        } catch (SQLException broken) {
            return false;
        }
    }

    synchronized void close() {
        probes.values().forEach(probe -> probe.thenAccept(Postgres::disconnect));
        probes.clear();
    }

    private static Connection connect(Database database) {
        try {
            return database.connectAgain();
        } catch (SQLException refused) {
            return null;
        }
    }

    private static void disconnect(Connection probe) {
        try {
            if (probe != null) {
                probe.close();
            }
        } catch (SQLException broken) {
            // Then it is gone already.
        }
    }
}
