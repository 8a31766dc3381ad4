package cairn;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the rules tell cairn while they play. Each action has its own. */
public final class Tick {
    private final Ticket ticket;
    private final List<Consumer<Results>> told = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();
    private Entry exchange;
    private boolean ended;

    /** The ticket is null outside a verb. */
    Tick(Ticket ticket) {
        this.ticket = ticket;
    }

    /** Rejects the action unless the condition holds. */
    public void need(boolean condition, String reason) {
        if (!condition) {
            throw new Rejected(reason);
        }
    }

    public Ticket ticket() {
        if (ticket == null) {
            throw new IllegalStateException("only a verb has a ticket");
        }
        return ticket;
    }

    /** Rejects an earlier action, of this tick or another. */
    public void rejectQueued(Ticket queued, String reason) {
        tell(results -> results.reject(queued, reason));
    }

    /** The fields are a map, a record or any other object. */
    public void emit(String event, Object fields) {
        if (!(Values.plain(fields, event) instanceof JsonObject members)) {
            throw new IllegalArgumentException(event + ": an event's fields are a map or an object");
        }
        var whole = Values.object("event", event);
        whole.asMap().putAll(members.asMap());
        tell(results -> results.add("events", whole));
    }

    public void emit(String event) {
        emit(event, Map.of());
    }

    /** Begins an entry of its own. */
    public synchronized Entry enter() {
        checkInPlay();
        var entry = new Entry();
        entries.add(entry);
        return entry;
    }

    /** In a verb, all calls of this and of {@link #spent} make one entry. */
    public void made(Goods... goods) {
        exchange().made(goods);
    }

    public void spent(Goods... goods) {
        exchange().spent(goods);
    }

    public void always(boolean condition, String name) {
        always(condition, name, "");
    }

    public void always(boolean condition, String name, String detail) {
        tell(results -> results.check(condition, name, detail));
    }

    public void sometimes(boolean condition, String name) {
        if (condition) {
            tell(results -> results.add("reached", name));
        }
    }

    public void progress(String name, Number value) {
        var plain = Values.plain(value, name);
        tell(results -> results.progress(name, plain));
    }

    synchronized void tellSoFar(Results results) {
        told.forEach(each -> each.accept(results));
        told.clear();
    }

    synchronized void end(Results results) {
        ended = true;
        tellSoFar(results);
        entries.forEach(entry -> results.add("ledger", entry.json));
    }

    private synchronized void tell(Consumer<Results> news) {
        checkInPlay();
        told.add(news);
    }

    private synchronized Entry exchange() {
        if (exchange == null || ticket == null || ended) {
            exchange = enter();
        }
        return exchange;
    }

    private void checkInPlay() {
        if (ended) {
            throw new IllegalStateException("this Tick has ended: use the one that the running rule was given");
        }
    }
}
