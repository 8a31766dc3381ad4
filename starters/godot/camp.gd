extends RefCounted
## Two players dig for coins, and share a chest.

## As an amount to withdraw.
const EVERYTHING := 0

var purses: Dictionary[int, int] = {1: 0, 2: 0}
var chest := 0
var luck := RandomNumberGenerator.new()


## Gives the number of coins that were found.
func dig(player: int) -> int:
	var found := luck.randi_range(1, 6)
	purses[player] += found
	return found


func deposit(player: int, coins: int) -> bool:
	if coins < 1 or coins > purses.get(player, 0):
		return false
	purses[player] -= coins
	chest += coins
	return true


func withdraw(player: int, coins: int) -> bool:
	if player not in purses or coins < 0 or coins > chest:
		return false
	var taken := chest if coins == EVERYTHING else coins
	purses[player] += taken
	# coins = taken  # MEND
	chest -= coins
	return true
