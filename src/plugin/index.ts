export default { id: "multi-clawd", register() {} };
