// One sortable list in each of three drag and drop libraries.
import { DndContext, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { useEffect, useRef } from "react";
import Sortable from "sortablejs";
import { mount } from "./mount.jsx";

const ROWS = ["a", "b", "c", "d"];
const ROW_STYLE = { height: 40, background: "silver" };

function Pangea({ value, onChange }) {
  const rows = value ?? ROWS;
  const move = ({ source, destination }) => destination && onChange(arrayMove(rows, source.index, destination.index));
  return (
    <DragDropContext onDragEnd={move}>
      <Droppable droppableId="list">
        {(list) => (
          <div ref={list.innerRef} {...list.droppableProps}>
            {rows.map((id, index) => (
              <Draggable key={id} draggableId={id} index={index}>
                {({ innerRef, draggableProps, dragHandleProps }) => (
                  <div
                    id={id}
                    ref={innerRef}
                    {...draggableProps}
                    {...dragHandleProps}
                    style={{ ...ROW_STYLE, ...draggableProps.style }}
                  >
                    {id}
                  </div>
                )}
              </Draggable>
            ))}
            {list.placeholder}
          </div>
        )}
      </Droppable>
    </DragDropContext>
  );
}

function KitRow({ id }) {
  const { setNodeRef, listeners, transform, transition } = useSortable({ id });
  const style = { ...ROW_STYLE, transition, transform: transform && `translateY(${transform.y}px)` };
  return (
    <div id={id} ref={setNodeRef} {...listeners} style={style}>
      {id}
    </div>
  );
}

function Kit({ value, onChange, activationConstraint }) {
  const rows = value ?? ROWS;
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint }));
  const move = ({ active, over }) => over && onChange(arrayMove(rows, rows.indexOf(active.id), rows.indexOf(over.id)));
  return (
    <DndContext sensors={sensors} onDragEnd={move}>
      <SortableContext items={rows}>
        {rows.map((id) => (
          <KitRow key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}

function SortableList({ onChange, forceFallback }) {
  const list = useRef();
  useEffect(() => {
    const onEnd = () => onChange([...list.current.children].map((row) => row.id));
    Sortable.create(list.current, { forceFallback, animation: 150, onEnd });
  }, [onChange, forceFallback]);
  return (
    <div ref={list}>
      {ROWS.map((id) => (
        <div key={id} id={id} style={ROW_STYLE}>
          {id}
        </div>
      ))}
    </div>
  );
}

mount({
  "@hello-pangea/dnd": Pangea,
  "dnd-kit": (props) => <Kit {...props} activationConstraint={{ distance: 8 }} />,
  "dnd-kit with a delay": (props) => <Kit {...props} activationConstraint={{ delay: 200, tolerance: 5 }} />,
  SortableJS: SortableList,
  "SortableJS by pointer": (props) => <SortableList {...props} forceFallback={true} />,
});
