package games;

import static games.Driver.after;
import static games.Driver.assertJson;
import static games.Driver.before;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import cairn.Fallible;
import cairn.Game;
import cairn.Tick;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

class JdbcTest {
    @Test
    void sqlite(@TempDir Path folder) throws Exception {
        String url = "jdbc:sqlite:" + folder.resolve("rows") + "?synchronous=off&busy_timeout=600000";
        check(url, 2, () -> () -> Fallible.wrap(Connection.class, DriverManager.getConnection(url)));
    }

    @Test
    void h2() throws Exception {
        var source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:rows;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=600000");
        check(source.getURL(), 3, () -> Fallible.wrap(DataSource.class, source)::getConnection);
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "CAIRN_TEST_POSTGRES", matches = "jdbc:.*")
    void postgres() throws Exception {
        var source = new PGSimpleDataSource();
        String url = System.getenv("CAIRN_TEST_POSTGRES");
        source.setURL(url);
        check(url, 3, () -> Fallible.wrap(DataSource.class, source)::getConnection);
    }

    /** Adds the player's number as a last digit. */
    private static void append(Callable<Connection> source, Tick tick, long player) throws Exception {
        try (Connection connection = source.call();
                var update = connection.prepareStatement("update tally set digits = digits * 10 + ?")) {
            assertSame(connection, update.getConnection());
            connection.setAutoCommit(false);
            update.setLong(1, player);
            update.executeUpdate();
            connection.commit();
        }
    }

    private static void check(String url, int commit, Callable<Callable<Connection>> open) throws SQLException {
        var game = new Game<Callable<Connection>>("rows", start -> open.call()).verb("append", JdbcTest::append);
        try (Connection own = DriverManager.getConnection(url); var driver = Driver.started(game)) {
            execute(own, "create table tally (digits bigint)");
            execute(own, "insert into tally values (0)");

            var reply = driver.step("append append", before(0, commit, "fail"), after(1, commit, "fail"));
            assertEquals(2, reply.getAsJsonArray("events").size());
            assertEquals(commit, reply.getAsJsonArray("calls").get(0).getAsJsonArray().size());
            assertEquals(2, take(own));

            for (int round = 0; round < 10; round++) {
                reply = driver.step("append append append", before(0, commit, "hold"), before(1, 1, "hold"));
                assertJson("1", reply.get("paused"));
                driver.ask("{op:step,release:0}");
                assertEquals(132, take(own));
            }

            reply = driver.step("append append", after(0, commit - 1, "hold"), before(0, commit, "stop"));
            assertJson("2", reply.get("waiting"));
            driver.restart();
            assertEquals(0, take(own));

            assertJson("true", driver.step("append", before(0, commit, "stop")).get("stopped"));
            driver.restart();
            driver.step("append append", after(1, commit, "stop"));
            driver.restart();
            assertEquals(12, take(own));
        }
    }

    private static long take(Connection connection) throws SQLException {
        long digits;
        try (var query = connection.createStatement(); var row = query.executeQuery("select digits from tally")) {
            row.next();
            digits = row.getLong(1);
        }
        execute(connection, "update tally set digits = 0");
        return digits;
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
