{
  const figures = ".upload .figure, .upload .clients, .share .label";
  const seen = { traffic: texts(figures) };
  visible(".slider input")[0].id = "players";
  enter("players", "2");
  seen.moreTraffic = texts(figures);
  seen.bars = visible(".bar i").map((e) => e.style.width);
  seen.measured = texts(".measured b");
  seen.explained = texts(".estimate .muted, .states .muted, .never");
  seen.assumed = texts(".upload h4 + .sentences li").map((text) => text.slice(0, 12));
  seen.instance = texts(".instance");
  report(seen);
}
