// The tests of what is particular to .NET. The library has no dependency, and so neither have they.
// With `mono PROGRAM`, they play the games of that program. CAIRN_TESTS picks some by a part of their names.
using System.Reflection;
using LibraryTests;

switch (args)
{
    case ["serve"]:
        Shapes.Game().Serve();
        return 0;
    case ["loop"]:
        Shapes.Game().ServeLoop(Shapes.Loop);
        return 0;
    case ["game", var name]:
        TestGames.Games.Serve(name);
        return 0;
    case ["mono", var program]:
        Child.Command = ["mono", "--debug", program];
        break;
}

var tests = new[] { typeof(AsyncTests), typeof(ValueTests), typeof(LinkTests), typeof(SaveTests), typeof(TimeTests), typeof(FaultTests) }
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Where(test => $"{test.DeclaringType}.{test.Name}".Contains(Environment.GetEnvironmentVariable("CAIRN_TESTS") ?? "", StringComparison.Ordinal))
    .Where(test => !Expect.IsUnderMono || !(test.IsDefined(typeof(NotUnderMonoAttribute)) || test.DeclaringType!.IsDefined(typeof(NotUnderMonoAttribute))));
var failures = 0;
foreach (var test in tests)
{
    try
    {
        await (test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null) as Task ?? Task.CompletedTask);
    }
    catch (Exception error)
    {
        Console.Error.WriteLine($"{test.Name}: {error}");
        failures++;
    }
}
return failures;
