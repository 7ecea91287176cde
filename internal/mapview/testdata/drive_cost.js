{
  const seen = { traffic: texts("#count, .total b, .share span") };
  enter("players", "2");
  seen.moreTraffic = texts("#count, .total b, .share span");
  seen.bars = visible(".bar i").map((e) => e.style.width);
  report(seen);
}
