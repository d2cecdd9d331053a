"""What another seat of Cuarenta probably holds, going by the captures that it passed over."""

from games.cuarenta import CuarentaView, rank_captures

# For each rank, the unseen cards of it, discounted by the evidence against the seat holding one.
Pool = list[float]

PASSED_POINTS = 0.05  # the odds that a player who could have scored did not
PASSED_CARDS = 0.25  # the same for a capture that only wins cards


def chance_of_none(count: float, size: float, held: int) -> float:
    """That `held` cards drawn from a pool of `size` include none of `count` certain ones."""
    chance, others = 1.0, size - count
    for drawn in range(held):
        if others <= drawn:
            return 0.0
        chance *= (others - drawn) / (size - drawn)
    return chance


def pool_of(view: CuarentaView, seat: int) -> Pool:
    counts = [0.0] * 10
    for card in view.unseen:
        counts[card.order] += 1
    held = view.hand_sizes[seat]
    odds = _odds(view, seat)
    pool = [count * each for count, each in zip(counts, odds, strict=True)]
    # The hand must come from somewhere: if too little is left, doubt the evidence.
    missing, doubted = held - sum(pool), sum(counts) - sum(pool)
    if missing > 0:
        pool = [
            now + (count - now) * missing / doubted for now, count in zip(pool, counts, strict=True)
        ]
    return pool


def _odds(view: CuarentaView, seat: int) -> list[float]:
    """Walks back through this deal of five, putting each move's cards back as they were."""
    odds = [1.0] * 10
    table = sum(1 << card.order for card in view.table)
    count = 5 * view.options.players - sum(view.hand_sizes)
    turns = view.history[-count:] if count else ()
    for place in reversed(range(len(turns))):
        player, move = turns[place]
        if move.takes:
            table |= sum(1 << card.order for card in move.takes)
        else:
            table &= ~(1 << move.card.order)
        if player != seat:
            continue
        previous = turns[place - 1].move if place else None
        last = previous.card.order if previous and not previous.takes else None
        if move.takes and (move.card.order == last or len(move.takes) == table.bit_count()):
            continue  # it scored, so it passed over nothing better
        for rank, ways in enumerate(rank_captures(table)):
            if ways and rank != move.card.order:
                if rank == last or table in ways:
                    odds[rank] *= PASSED_POINTS
                elif max(map(int.bit_count, ways)) > len(move.takes):
                    odds[rank] *= PASSED_CARDS
    return odds
