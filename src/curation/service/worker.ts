// The entry point of the review's worker threads. It is built as dist/review-worker.js.
import { serveTasks } from "../../io/threads.ts";
import { ontologyTasks } from "./ontology-tasks.ts";
import { queryTasks } from "./query-tasks.ts";

const reviewTasks = { ...queryTasks, ...ontologyTasks };

export type ReviewTasks = typeof reviewTasks;

await serveTasks(() => reviewTasks);
