package cairn;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Where a JDBC connection leads. The process is its backend's in PostgreSQL, and otherwise 0. */
record Database(String url, String user, int process, DataSource source) {
    /** The source is null unless one gave the connection. */
    static Database of(Connection connection, DataSource source) {
        try {
            Class<?> postgres = Class.forName("org.postgresql.PGConnection");
            if (connection.isWrapperFor(postgres)) {
                int process = (int) postgres.getMethod("getBackendPID").invoke(connection.unwrap(postgres));
                var about = connection.getMetaData();
                return new Database(about.getURL(), about.getUserName(), process, source);
            }
        } catch (ReflectiveOperationException | SQLException another) {
            // Only PostgreSQL is asked about its locks.
        }
        return new Database("", "", 0, source);
    }

    boolean isPostgres() {
        return process != 0;
    }

    /** The source comes second, since it may be a pool that has none to spare. */
    Connection connectAgain() throws SQLException {
        try {
            return DriverManager.getConnection(url, user, null);
        } catch (SQLException refused) {
            if (source == null) {
                throw refused;
            }
            return source.getConnection();
        }
    }
}
