import { provideZoneChangeDetection } from "@angular/core";
import { bootstrapApplication } from "@angular/platform-browser";
import { Notes } from "./notes";

bootstrapApplication(Notes, { providers: [provideZoneChangeDetection()] });
