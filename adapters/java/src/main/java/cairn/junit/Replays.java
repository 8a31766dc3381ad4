package cairn.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.junit.jupiter.api.DynamicTest;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/** A folder of logs as JUnit 5 tests. Return them from a method that is marked {@code @TestFactory}. */
public final class Replays {
    private Replays() { }

    /** One test for each log, from a single `cairn replay` of the game that this class's main serves. */
    public static List<DynamicTest> of(Path folder, Class<?> main, String... flags)
            throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String command = Stream.of(java, "-cp", System.getProperty("java.class.path"), main.getName())
            .map(word -> "'" + word.replace("'", "'\\''") + "'").collect(Collectors.joining(" "));
        return of(folder, command, flags);
    }

    /** The same for the game that a shell command starts. */
    public static List<DynamicTest> of(Path folder, String command, String... flags)
            throws IOException, InterruptedException {
        Path report = Files.createTempFile("cairn-", ".xml");
        try {
            var words = new ArrayList<>(
                List.of("cairn", "replay", folder.toString(), "--exec", command, "--junit", report.toString()));
            words.addAll(List.of(flags));
            Process cairn = new ProcessBuilder(words).redirectErrorStream(true).start();
            String output = new String(cairn.getInputStream().readAllBytes(), UTF_8);
            int code = cairn.waitFor();
            List<DynamicTest> tests = Files.size(report) == 0 ? new ArrayList<>() : read(report);
            // It can also fail for what belongs to no log, such as a required check that was skipped.
            tests.add(dynamicTest("cairn replay " + folder, () -> assertEquals(0, code, output)));
            return tests;
        } finally {
            Files.deleteIfExists(report);
        }
    }

    private static List<DynamicTest> read(Path report) throws IOException {
        try {
            var document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(report.toFile());
            var logs = ((Element) document.getElementsByTagName("testsuite").item(0)).getElementsByTagName("testcase");
            List<DynamicTest> tests = new ArrayList<>();
            for (int index = 0; index < logs.getLength(); index++) {
                var log = (Element) logs.item(index);
                tests.add(dynamicTest(log.getAttribute("name"), () -> judge(log)));
            }
            return tests;
        } catch (ParserConfigurationException | SAXException error) {
            throw new IOException("cairn's report cannot be read", error);
        }
    }

    private static void judge(Element log) {
        if (has(log, "failure") || has(log, "error")) {
            fail(log.getTextContent().strip());
        }
        if (has(log, "skipped")) {
            abort(log.getTextContent().strip());
        }
    }

    private static boolean has(Element log, String tag) {
        return log.getElementsByTagName(tag).getLength() > 0;
    }
}
