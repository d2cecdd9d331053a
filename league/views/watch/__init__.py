"""The spectator's pages: home, leaderboard, leagues, matches and replays."""
