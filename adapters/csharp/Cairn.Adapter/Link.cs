using System.Diagnostics;
using System.Globalization;
using System.Net.Sockets;
using System.Text;

namespace Cairn;

/// <summary>The line to cairn: the standard streams, or a socket.</summary>
internal sealed class Link(Stream input, Stream output, IDisposable owner, string? token) : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(30), BetweenTries = TimeSpan.FromMilliseconds(50);

    private readonly StreamReader lines = new(input, Encoding.UTF8, detectEncodingFromByteOrderMarks: false, bufferSize: 1 << 16);

    public string? Token => token;

    public static Link Open()
    {
        var token = Environment.GetEnvironmentVariable("CAIRN_TOKEN");
        if (Environment.GetEnvironmentVariable("CAIRN_ADDRESS") is { Length: > 0 } address) return To(address, token);
        var output = Console.OpenStandardOutput();
        Console.SetOut(Console.Error);
        Console.SetIn(TextReader.Null);
        return new(Console.OpenStandardInput(), output, output, token);
    }

    public static Link To(string address, string? token)
    {
        var colon = address.LastIndexOf(':');
        if (colon < 1 || !ushort.TryParse(address[(colon + 1)..], NumberStyles.None, CultureInfo.InvariantCulture, out var port))
        {
            throw new ArgumentException($"cairn's address must be HOST:PORT, and is {address}");
        }
        for (var waited = Stopwatch.StartNew(); ; Thread.Sleep(BetweenTries))
        {
            try
            {
                var client = new TcpClient(address[..colon].Trim('[', ']'), port) { NoDelay = true };
                return new(client.GetStream(), client.GetStream(), client, token);
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.ConnectionRefused && waited.Elapsed < Patience)
            {
            }
        }
    }

    /// <summary>Null once cairn has hung up.</summary>
    public string? ReadLine()
    {
        try
        {
            return lines.ReadLine();
        }
        catch (IOException)
        {
            return null;
        }
    }

    public void WriteLine(string line)
    {
        try
        {
            output.Write(Wire.ToBytes(line + "\n"));
        }
        catch (IOException)
        {
            // The next read tells that cairn has hung up.
        }
    }

    public void Dispose()
    {
        lines.Dispose();
        owner.Dispose();
    }
}
