package cairn;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** A run's folder: the one that cairn gave, or else a temporary one that is made on first use. */
final class Folder {
    private final Path given;
    private Path used;

    Folder(Path given) {
        this.given = given;
    }

    synchronized Path open() {
        try {
            if (used == null) {
                used = given != null ? given : Files.createTempDirectory("cairn-");
            }
            return used;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Null unless the game has asked for it. */
    synchronized Path used() {
        return used;
    }

    synchronized void removeIfTemporary() {
        if (given != null || used == null) {
            return;
        }
        try (var paths = Files.walk(used)) {
            paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException | UncheckedIOException error) {
            System.err.println("cairn: cannot remove " + used + ": " + error);
        }
        used = null;
    }
}
