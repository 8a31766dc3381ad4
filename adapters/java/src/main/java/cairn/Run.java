package cairn;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** One run of a game, played by cairn or by a live server. */
public final class Run<S> implements AutoCloseable {
    private final Game<S> game;
    private final Start start;
    private final Scheduler scheduler;
    private final S state;
    private Recording recording;
    private boolean finished;

    /** A live run, which goes to the recorder as it is played. */
    public Run(Game<S> game, Start start, Recorder recorder) throws Exception {
        this(game, start, new Life());
        recording = new Recording(recorder, game.declaration(), this.start, holdings());
    }

    Run(Game<S> game, Start start, Life life) throws Exception {
        this.game = game;
        this.start = start.withPackOf(game);
        this.scheduler = life.scheduler;
        this.state = game.start.ask(this.start);
    }

    public S state() {
        return state;
    }

    /** What a client's view names its run by. */
    public String id() {
        return recording.id;
    }

    /** Plays a tick, and gives the protocol's reply: events, holdings and more. Steps take turns. */
    public synchronized JsonObject step(List<Action> actions) throws Exception {
        var read = read(actions);
        recording.beforeTick(read);
        try {
            var results = playRead(read, List.of(), -1);
            recording.afterTick(read, results);
            return results;
        } catch (Exception | Error fault) {
            recording.crash();
            throw fault;
        }
    }

    /** Ends the recording. */
    @Override
    public synchronized void close() {
        recording.stop(finished ? "finished" : "stopped");
        start.store().removeIfTemporary();
    }

    JsonObject opening(boolean withLedger) throws Exception {
        var results = new Results();
        start.tick().end(withLedger ? results : new Results());
        return describe(results.json);
    }

    JsonObject play(List<Action> actions, List<Fault> faults, int release) throws Exception {
        return playRead(read(actions), faults, release);
    }

    boolean isAtRest() {
        return scheduler.isIdle();
    }

    private List<Action> read(List<Action> actions) {
        return actions.stream().map(action -> action.readBy(game)).toList();
    }

    private JsonObject playRead(List<Action> actions, List<Fault> faults, int release) throws Exception {
        var results = new Results();
        results.list("events");
        scheduler.release(release, results);
        var calls = new ArrayList<List<String>>();
        for (int index = 0; index <= actions.size(); index++) {
            var play = scheduler.hasStopped() ? null : playAt(index, actions, results);
            if (play != null) {
                scheduler.begin(play, Fault.of(index, faults), results);
            }
            calls.add(play == null ? List.of() : play.calls);
        }
        if (calls.stream().anyMatch(places -> !places.isEmpty())) {
            results.json.add("calls", Values.plain(calls, "calls"));
        }
        scheduler.describe(results.json);
        if (!isAtRest()) {
            return results.json;
        }
        finished = game.finished.ask(state);
        if (finished) {
            results.json.addProperty("finished", true);
        }
        return describe(results.json);
    }

    /** Null for an action that is malformed. After the last action comes the end of the tick. */
    private Play playAt(int index, List<Action> actions, Results results) {
        if (index == actions.size()) {
            return new Play(scheduler, null, tick -> game.endOfTick.play(state, tick));
        }
        var action = actions.get(index);
        if (action == null) {
            results.reject(index, "malformed");
            return null;
        }
        var verb = game.verbs.get(action.verb()).verb();
        return new Play(scheduler, results.ticket(action, index), tick -> verb.play(state, tick, action));
    }

    private JsonObject describe(JsonObject reply) throws Exception {
        if (game.holdings != null) {
            reply.add("holdings", holdings());
        }
        if (game.choices != null) {
            reply.add("choices", Values.plain(game.choices.ask(state), "choices"));
        }
        return reply;
    }

    private JsonObject holdings() throws Exception {
        if (game.holdings == null) {
            return null;
        }
        var held = new JsonObject();
        new TreeMap<>(game.holdings.ask(state)).forEach((holder, goods) -> held.add(holder, Goods.present(goods)));
        return held;
    }
}
