TestGames.Games.Serve(args[0]);
