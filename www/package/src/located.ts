export { default } from "../../pkg/kernelscope-tools_bg.wasm?url&no-inline";
