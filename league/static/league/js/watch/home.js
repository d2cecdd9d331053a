import { FeaturedTable } from "./featured.js";

new FeaturedTable(document.querySelector("[data-featured]")).run();
