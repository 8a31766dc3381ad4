package bank;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import cairn.Arg;
import cairn.Fallible;
import cairn.Game;
import cairn.Goods;
import cairn.Start;
import cairn.Tick;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Three accounts in a file, behind handlers that overlap. `--bug` takes split, race or retry, and with `--fresh`
 * also buffered.
 */
public final class Bank {
    private static final int ACCOUNTS = 3;
    private static final long OPENING_COINS = 40;
    private static final long WAGE = 5;

    /** Each call is atomic. */
    interface Accounts extends AutoCloseable {
        long coins(long account) throws IOException;

        void add(Map<Long, Long> amounts) throws IOException;

        @Override
        void close() throws IOException;
    }

    /** A line for each change, of accounts and what they gain. */
    static final class Journal implements Accounts {
        private final Map<Long, Long> gains = new TreeMap<>();
        private final Writer file;
        private final boolean flushes;

        Journal(Path path, boolean flushes) throws IOException {
            this.file = Files.newBufferedWriter(path, CREATE, APPEND);
            this.flushes = flushes;
            for (String pair : Files.readString(path).split("\\s+")) {
                if (!pair.isEmpty()) {
                    gains.merge(Long.valueOf(pair.split(":")[0]), Long.valueOf(pair.split(":")[1]), Long::sum);
                }
            }
        }

        @Override
        public long coins(long account) {
            return OPENING_COINS + gains.getOrDefault(account, 0L);
        }

        @Override
        public void add(Map<Long, Long> amounts) throws IOException {
            for (var amount : amounts.entrySet()) {
                gains.merge(amount.getKey(), amount.getValue(), Long::sum);
                file.write(amount.getKey() + ":" + amount.getValue() + " ");
            }
            file.write("\n");
            if (flushes) {
                file.flush();
            }
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    private final Accounts accounts;
    private final Object lock = new Object();
    private final transient String bug;

    private Bank(Start start, String bug) throws IOException {
        var journal = new Journal(start.folder().resolve("journal"), !bug.equals("buffered"));
        this.accounts = Fallible.wrap(Accounts.class, journal);
        this.bug = bug;
    }

    private void transfer(Tick tick, long player, long to, long amount) throws IOException {
        tick.need(isAnAccount(player) && isAnAccount(to) && to != player && amount > 0, "cannot");
        synchronized (bug.equals("race") ? new Object() : lock) {
            tick.need(accounts.coins(player) >= amount, "too_poor");
            if (bug.equals("split")) {
                accounts.add(Map.of(player, -amount));
                accounts.add(Map.of(to, amount));
            } else {
                accounts.add(Map.of(player, -amount, to, amount));
            }
        }
    }

    private void earn(Tick tick, long player) throws IOException {
        tick.need(isAnAccount(player), "cannot");
        try {
            accounts.add(Map.of(player, WAGE));
        } catch (IOException error) {
            if (!bug.equals("retry")) {
                throw error;
            }
            accounts.add(Map.of(player, WAGE));
        }
        tick.enter().made(Goods.of("coin", WAGE)).source("work").renews();
    }

    private Map<String, List<Goods>> holdings() throws IOException {
        Map<String, List<Goods>> held = new TreeMap<>();
        for (int account = 1; account <= ACCOUNTS; account++) {
            held.put("account " + account, List.of(Goods.of("coin", accounts.coins(account))));
        }
        return held;
    }

    private static boolean isAnAccount(long number) {
        return 1 <= number && number <= ACCOUNTS;
    }

    public static void main(String[] given) throws IOException {
        var words = List.of(given);
        String bug = words.contains("--bug") ? words.get(words.indexOf("--bug") + 1) : "";
        var game = new Game<>("bank", start -> new Bank(start, bug))
            .holdings(Bank::holdings).ledger().players(1, 2, 3).restart().durable().concurrent()
            .verb("transfer", Bank::transfer, Arg.integer("to", 1, ACCOUNTS), Arg.integer("amount", 1, 50))
            .verb("earn", Bank::earn);
        (words.contains("--fresh") ? game.freshProcess() : game).serve();
    }
}
