import { NgTemplateOutlet } from "@angular/common";
import { Component, Input, input, type TemplateRef } from "@angular/core";

@Component({
  selector: "app-note",
  imports: [NgTemplateOutlet],
  template: `
    <h2>{{ heading() }}</h2>
    <ng-container *ngTemplateOutlet="actions" />`,
})
export class Note {
  readonly heading = input("");
  @Input() actions: TemplateRef<unknown> | null = null;
}
