// Prints what PlantUML itself makes of each diagram on standard input, as `facts_of` in facts.hpp does.
// The diagrams stand apart by form feeds, and so do the answers.

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import net.sourceforge.plantuml.SourceStringReader;
import net.sourceforge.plantuml.cucadiagram.Display;
import net.sourceforge.plantuml.cucadiagram.GroupType;
import net.sourceforge.plantuml.cucadiagram.IEntity;
import net.sourceforge.plantuml.cucadiagram.IGroup;
import net.sourceforge.plantuml.cucadiagram.LeafType;
import net.sourceforge.plantuml.cucadiagram.Link;
import net.sourceforge.plantuml.statediagram.StateDiagram;

public class PlantUmlOracle {
  static boolean isRegion(IEntity entity) {
    return entity.isGroup() && ((IGroup) entity).getGroupType() == GroupType.CONCURRENT_STATE;
  }

  static boolean is(IEntity entity, LeafType type) {
    return !entity.isGroup() && entity.getLeafType() == type;
  }

  static String place(StateDiagram diagram, IEntity entity) {
    IGroup parent = entity.getParentContainer();
    if (parent == diagram.getRootGroup()) return "";
    if (!isRegion(parent)) return parent.getCodeGetName();
    int number = 1;
    for (IGroup other : diagram.getGroups(false)) {
      if (other == parent) break;
      if (isRegion(other) && other.getParentContainer() == parent.getParentContainer()) ++number;
    }
    return parent.getParentContainer().getCodeGetName() + "#" + number;
  }

  static String end(StateDiagram diagram, IEntity entity) {
    if (!entity.getCodeGetName().startsWith("*")) return entity.getCodeGetName();
    return (is(entity, LeafType.PSEUDO_STATE) ? "[H]" : "[*]") + place(diagram, entity);
  }

  static List<String> facts(String text) {
    Object read = new SourceStringReader(text, "UTF-8").getBlocks().get(0).getDiagram();
    if (!(read instanceof StateDiagram diagram)) return List.of("refused");
    List<IEntity> entities = new ArrayList<>(diagram.getLeafsvalues());
    entities.addAll(diagram.getGroups(false));
    List<String> facts = new ArrayList<>();
    for (IEntity entity : entities) {
      String name = entity.getCodeGetName();
      if (name.startsWith("*") || isRegion(entity) || is(entity, LeafType.NOTE)) continue;
      boolean bar = is(entity, LeafType.STATE_FORK_JOIN) || is(entity, LeafType.SYNCHRO_BAR);
      facts.add(name + " in " + place(diagram, entity) + (is(entity, LeafType.STATE_CHOICE) ? " choice" : bar ? " bar" : ""));
      for (Object line : entity.getBodier().getRawBody()) facts.add(name + ": " + line);
    }
    for (Link link : diagram.getLinks()) {
      IEntity from = link.isInverted() ? link.getEntity2() : link.getEntity1();
      IEntity to = link.isInverted() ? link.getEntity1() : link.getEntity2();
      if (link.isHidden() || is(from, LeafType.NOTE) || is(to, LeafType.NOTE)) continue;
      String label = Display.isNull(link.getLabel()) ? "" : String.join("\\n", link.getLabel());
      facts.add(end(diagram, from) + " -> " + end(diagram, to) + ": " + label.replaceAll(" +", " "));
    }
    return facts;
  }

  public static void main(String[] arguments) throws Exception {
    List<String> answers = new ArrayList<>();
    for (String text : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\f")) {
      answers.add(String.join("\n", facts(text)));
    }
    System.out.write(String.join("\f", answers).getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }
}
