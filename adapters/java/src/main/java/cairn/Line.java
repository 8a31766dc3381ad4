package cairn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The connection to cairn. */
final class Line implements Closeable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(100);

    private final BufferedReader input;
    private final OutputStream output;

    private Line(InputStream input, OutputStream output) {
        this.input = new BufferedReader(new InputStreamReader(input, UTF_8));
        this.output = output;
    }

    static Line open() throws IOException {
        String address = System.getenv("CAIRN_ADDRESS");
        if (address != null && !address.isEmpty()) {
            var socket = connect(address);
            socket.setTcpNoDelay(true);
            return new Line(socket.getInputStream(), socket.getOutputStream());
        }
        var line = new Line(System.in, new FileOutputStream(FileDescriptor.out));
        System.out.flush();
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
        return line;
    }

    /** Null once cairn has hung up. */
    String read() throws IOException {
        try {
            return input.readLine();
        } catch (SocketException reset) {
            return null;
        }
    }

    void write(JsonObject reply) throws IOException {
        try {
            output.write((reply + "\n").getBytes(UTF_8));
        } catch (SocketException reset) {
            // The next read finds the line closed.
        }
    }

    @Override
    public void close() throws IOException {
        output.close();
    }

    private static Socket connect(String address) throws IOException {
        if (!address.matches(".+:\\d{1,5}")) {
            throw new IOException("CAIRN_ADDRESS is " + address + ", which is not HOST:PORT");
        }
        int colon = address.lastIndexOf(':');
        long began = System.nanoTime();
        while (true) {
            try {
                return new Socket(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
            } catch (ConnectException refused) {
                if (System.nanoTime() - began > PATIENCE.toNanos()) {
                    throw new IOException("no cairn listens at " + address, refused);
                }
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
    }
}
