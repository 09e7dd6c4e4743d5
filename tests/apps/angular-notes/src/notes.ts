import { Component, ElementRef, inject, signal } from "@angular/core";
import { FormControl, ReactiveFormsModule } from "@angular/forms";
import { Note } from "./note";

@Component({ selector: "app-notes", imports: [Note, ReactiveFormsModule], templateUrl: "./notes.html" })
export class Notes {
  readonly host = inject(ElementRef);
  readonly draft = new FormControl("");
  readonly saved = signal(0);
}
