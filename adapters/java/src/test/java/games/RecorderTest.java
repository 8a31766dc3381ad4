package games;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cairn.Action;
import cairn.Game;
import cairn.Goods;
import cairn.Recorder;
import cairn.Run;
import cairn.Start;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RecorderTest {
    private static final List<Action> DIG = List.of(new Action(1, "dig"));

    private final Game<long[]> game = new Game<>("mine", start -> new long[] {1L << 60})
        .holdings(ore -> Map.of("player 1", List.of(Goods.of("ore", ore[0])), "idle", List.of()))
        .verb("dig", (ore, tick, player) -> ore[0]++)
        .verb("refuse", (ore, tick, player) -> tick.need(false, "no"))
        .verb("boom", (ore, tick, player) -> ore[1]++);
    private final CompletableFuture<Void> reading = new CompletableFuture<>();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream() {
        @Override
        public void write(byte[] bytes, int offset, int length) {
            reading.join();
            longestWrite = Math.max(longestWrite, length);
            super.write(bytes, offset, length);
        }
    };
    private int longestWrite;

    private List<String> lines() {
        return output.toString(UTF_8).lines().filter(line -> !line.isEmpty())
            .map(line -> line.replaceFirst("\"cairn_run\":\"\\w+\",", "").replace("\"", "")).toList();
    }

    @Test
    void aCrashEndsTheLogWithItsAction() throws Exception {
        reading.complete(null);
        try (var recorder = new Recorder(output, 1 << 20); var run = new Run<>(game, new Start(-1), recorder)) {
            run.step(List.of(new Action(1, "dance"), new Action(1, "dig"), new Action(2, "refuse")));
            assertThrows(IndexOutOfBoundsException.class, () -> run.step(List.of(new Action(1, "boom"))));
        }
        assertTrue(lines().get(0).contains("seed:18446744073709551615"));
        assertEquals(List.of("{player:1,do:dig,tick:0}", "{player:2,do:refuse,tick:0}", "{event:reject,index:1,tick:0}",
            "{holdings_changed:{player 1:[{kind:ore,count:1152921504606846977}]},tick:0}", "{line:6,tick:0}",
            "{player:1,do:boom,tick:1}", "{unanswered:true,tick:1}", "{stop:crashed,line:9,tick:2}"),
            lines().subList(1, lines().size()));
    }

    @Test
    void aLongLineGoesInPartsThatAPipeKeepsWhole() throws Exception {
        reading.complete(null);
        String text = "é😀\"\\\n\u2028.".repeat(3000);
        try (var recorder = new Recorder(output, 1 << 20)) {
            new Run<>(game.pack(Map.of("big", text)), new Start(1), recorder).close();
        }
        var header = new StringBuilder();
        output.toString(UTF_8).lines().filter(line -> line.contains("\"part\""))
            .forEach(line -> header.append(JsonParser.parseString(line).getAsJsonObject().get("part").getAsString()));
        var pack = JsonParser.parseString(header.toString()).getAsJsonObject().getAsJsonObject("pack");
        assertEquals(text, pack.get("big").getAsString());
        assertTrue(longestWrite <= 4096);
    }

    @Test
    void theGamePlaysOnPastAStalledReaderAndItsLogSaysSo() throws Exception {
        try (var recorder = new Recorder(output, 10_000); var run = new Run<>(game, new Start(1), recorder)) {
            for (int tick = 0; tick < 500; tick++) {
                run.step(DIG);
            }
            assertEquals((1L << 60) + 500, run.state()[0]);
            reading.complete(null);
        }
        assertTrue(lines().get(lines().size() - 1).startsWith("{stop:salvaged,line:" + lines().size() + ","));
        assertFalse(String.join("", lines()).contains("stopped"));
    }

    @Test
    void theGamePlaysOnWhenTheReaderIsGone() throws Exception {
        var gone = OutputStream.nullOutputStream();
        gone.close();
        try (var recorder = new Recorder(gone, 1 << 20); var run = new Run<>(game, new Start(1), recorder)) {
            run.step(DIG);
            assertEquals((1L << 60) + 1, run.state()[0]);
        }
    }
}
